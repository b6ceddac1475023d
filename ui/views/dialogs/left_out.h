/* The rows that a step leaves out, and the one at hand in full. */
#ifndef UI_VIEWS_DIALOGS_LEFT_OUT_H
#define UI_VIEWS_DIALOGS_LEFT_OUT_H

#include "ui/state/queries/left_out.h"
#include "ui/widgets/list.h"

typedef struct {
    ui_list list;
    ui_area area;
} ui_left_out_view;

/* `step` may be NULL, if it is gone. */
void ui_left_out_draw(ui_left_out_view *view, const ui_query *query, const fl_section *step,
                      ui_area area);

#endif
