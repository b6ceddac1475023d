/* Screen 6: what the model is fed. For text, a batch; for a table, the encoder and one row. */
#ifndef UI_VIEWS_TENSORS_H
#define UI_VIEWS_TENSORS_H

#include "ui/state/query.h"
#include "ui/state/session.h"
#include "ui/views/dry_run.h"
#include "ui/views/options.h"

typedef struct {
    enum { UI_EITHER, UI_AS_TEXT, UI_AS_TABLE } chosen;
    bool is_table;
    enum { UI_RECIPE_PANE, UI_GRID_PANE, UI_REVIEW_PANE, UI_TENSORS_PANES } pane;
    ui_option_form form;
    uint64_t batch;
    size_t tensor, left;
    ui_list list; /* of the batch's rows, or of the table's columns */
    ui_area list_area;
    ui_query output, padding, encoder, encoded;
    ui_dry_run_view dry_run;
} ui_tensors_view;

void ui_tensors_draw(ui_tensors_view *view, const ui_session *session, ui_area area);

#endif
