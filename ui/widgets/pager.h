/* Scrolls through wrapped text. It knows only the offset of its top line and wraps what is in
 * sight, so a text of any size costs the same. The owner keeps the text. */
#ifndef UI_WIDGETS_PAGER_H
#define UI_WIDGETS_PAGER_H

#include "ui/widgets/list.h"
#include "ui/widgets/text.h"

/* Zero is at the start. */
typedef struct {
    size_t top;
    int width, height;
} ui_pager;

/* Call before drawing. */
void ui_pager_fit(ui_pager *pager, fl_str text, ui_area area);
void ui_pager_move(ui_pager *pager, fl_str text, ui_move move);
/* Scrolls only if the byte at `offset` is out of sight. */
void ui_pager_reveal(ui_pager *pager, fl_str text, size_t offset);

/* Returns the offset after what it showed. */
size_t ui_pager_draw(const ui_pager *pager, ui_area area, ui_text text);

/* One of a text's later parts, which keeps its heading and first lines in sight. */
typedef struct {
    size_t start;
    size_t skip_from, skip_to; /* lines after the heading that are passed over */
} ui_section;

typedef struct {
    ui_section items[2];
    size_t count;
} ui_sections;

/* Passes over the lines at the sections' starts that are blank or the same in both, if their share
 * of `area` would show nothing else. A heading must end in a newline. */
void ui_sections_pass_shared(ui_sections *sections, fl_str text, ui_area area);
/* The lines at the foot of `area` that the sections after offset `at` need. */
int ui_sections_height(ui_sections sections, fl_str text, size_t at, ui_area area);
/* What to draw on line `y`, where the text has reached `at`: that, or the next section's start. */
size_t ui_sections_skip(ui_sections sections, fl_str text, size_t at, ui_area area, int y);
/* Says on a pane's border how far down the text is, unless all of it is in sight. */
void ui_pager_note(const ui_pager *pager, ui_area pane, fl_str text);

#endif
