/* Screen 6: what the model is fed. For text, a batch; for a table, the encoder and one row. */
#ifndef UI_VIEWS_TENSORS_H
#define UI_VIEWS_TENSORS_H

#include "ui/state/screens/tensors.h"
#include "ui/state/session.h"
#include "ui/views/dry_run.h"
#include "ui/views/options.h"

typedef struct {
    enum { UI_RECIPE_PANE, UI_GRID_PANE, UI_DRY_RUN_PANE, UI_TENSORS_PANES } pane;
    ui_option_form form;

    size_t tensor, left;
    bool is_spelt; /* ids and classes are shown as tokens and names */
    ui_list list;  /* of the batch's rows, or of the table's columns */
    ui_area list_area;

    ui_notices check_lines;
} ui_tensors_view;

void ui_tensors_draw(ui_tensors_view *view, const ui_tensors_state *state,
                     const ui_session *session, ui_area area);

#endif
