/* A cursor in a list that scrolls. The owner draws the items from `top` on. */
#ifndef UI_WIDGETS_LIST_H
#define UI_WIDGETS_LIST_H

#include "ui/term/canvas.h"
#include "ui/term/event.h"

typedef enum {
    UI_UP,
    UI_DOWN,
    UI_LEFT,
    UI_RIGHT,
    UI_HALF_UP,
    UI_HALF_DOWN,
    UI_PAGE_UP,
    UI_PAGE_DOWN,
    UI_FIRST,
    UI_LAST,
} ui_move;

/* Zero is at the start. */
typedef struct {
    size_t cursor, top, count;
    int height;
} ui_list;

/* The lines that a move covers in a pane of this height: negative upwards, 0 sideways. */
int64_t ui_move_distance(ui_move move, int height);

/* Call before drawing: keeps the cursor in the list, and in sight. */
void ui_list_fit(ui_list *list, size_t count, int height);
void ui_list_move(ui_list *list, ui_move move);
/* Moves to the item under a click in `area`; false if the event is no such click. */
bool ui_list_click(ui_list *list, ui_area area, const ui_event *event);
/* The item after the last one in sight. */
size_t ui_list_end(const ui_list *list);

/* ui_frame_more, for a list that fills the area. */
void ui_list_more(const ui_list *list, ui_area area);
/* Marks line `y`, once it is drawn, as the cursor's. Leave its first column free. */
void ui_draw_cursor(ui_area area, int y, bool focused);

#endif
