/* A line for each split and fold: its rows, and its labels as figures and as one stacked bar. */
#ifndef UI_VIEWS_SPLITS_BALANCE_H
#define UI_VIEWS_SPLITS_BALANCE_H

#include "ui/state/queries/counts.h"
#include "ui/widgets/list.h"

/* Zero is at the start. */
typedef struct {
    ui_list lines;
    ui_area area; /* of the lines, as last drawn */
    int line_height;
} ui_balance_view;

/* Moves to the line under a click; false if the event is no such click. */
bool ui_balance_click(ui_balance_view *view, const ui_event *event);
/* Whether every figure and the bar fit on one line of this width. */
bool ui_balance_fits(const fl_balance *balance, int width);
void ui_balance_draw(ui_balance_view *view, const ui_balance_result *result, ui_area area,
                     bool focused);

#endif
