/* What a check has found: a list of counts, each with a sentence that wraps. */
#ifndef UI_WIDGETS_NOTICES_H
#define UI_WIDGETS_NOTICES_H

#include "ui/widgets/list.h"

typedef struct {
    ui_style style; /* UI_GOOD, UI_WARN or UI_BAD */
    uint64_t count;
    const char *text;
} ui_notice;

#define UI_NOTICE_LINES 64

/* Zero is at the start. */
typedef struct {
    ui_list list;
    ui_area area;
    size_t on_line[UI_NOTICE_LINES]; /* the notice on each line as last drawn, or FL_NONE */
} ui_notices;

/* The lines that they would take, counting no further than `limit`. */
int ui_notices_height(const ui_notice *items, size_t count, int width, int limit);
void ui_notices_draw(ui_notices *notices, const ui_notice *items, size_t count, ui_area area,
                     bool focused);
/* Moves to the notice under a click; false if the event is no such click. */
bool ui_notices_click(ui_notices *notices, const ui_event *event);

#endif
