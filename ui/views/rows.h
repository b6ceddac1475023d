/* Screen 1: the table, the row's fields, and the whole of one value. */
#ifndef UI_VIEWS_ROWS_H
#define UI_VIEWS_ROWS_H

#include "ui/state/screens/rows.h"
#include "ui/state/session.h"
#include "ui/views/examples/inspector.h"
#include "ui/views/rows/table.h"
#include "ui/views/rows/tree.h"

typedef enum { UI_TABLE_PANE, UI_TREE_PANE, UI_VALUE_PANE, UI_ROWS_PANES } ui_rows_pane;

typedef struct {
    ui_rows_pane pane;
    bool is_zoomed, is_all_table;
    ui_table table;
    ui_tree tree;
    ui_inspector inspector;
    ui_area tree_area, value_area;

    bool reveals; /* the pager is to go to what is sought */
} ui_rows_view;

/* How many rows the table shows on a screen of this height. */
size_t ui_rows_height(const ui_rows_view *view, int height);
/* Builds the tree for the row at hand, which borrows from the page. */
void ui_rows_prepare(ui_rows_view *view, const ui_session *session);
void ui_rows_draw(ui_rows_view *view, const ui_rows_state *state, const ui_session *session,
                  ui_area area);
void ui_rows_free(ui_rows_view *view);

#endif
