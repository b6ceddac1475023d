/* The panel of steps, each with the rows that it leaves. */
#ifndef UI_VIEWS_DIALOGS_STEPS_H
#define UI_VIEWS_DIALOGS_STEPS_H

#include "ui/state/queries/counts.h"
#include "ui/widgets/list.h"

typedef struct {
    ui_list list;
    ui_area area;
    int counts_start; /* the leftmost column of any step's count */
} ui_steps_view;

void ui_steps_draw(ui_steps_view *view, const ui_query *counts, const fl_recipe *recipe,
                   ui_area area);

#endif
