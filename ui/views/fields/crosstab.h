/* Two fields' values against each other, with each cell shaded by its share. */
#ifndef UI_VIEWS_FIELDS_CROSSTAB_H
#define UI_VIEWS_FIELDS_CROSSTAB_H

#include "ui/state/queries/stats.h"
#include "ui/widgets/list.h"

typedef enum { UI_OF_LINE, UI_OF_COLUMN, UI_OF_ALL, UI_SHARES } ui_share;

/* Zero is at the first cell. */
typedef struct {
    ui_list lines, columns;
    ui_share share;
    ui_area cells; /* as last drawn */
    int cell_width;
} ui_crosstab_view;

/* Keeps the cursor among the cells. */
void ui_crosstab_fit(ui_crosstab_view *view, const ui_crosstab_result *result);
void ui_crosstab_move(ui_crosstab_view *view, ui_move move);
/* Moves to the cell under a click; false if the event is no such click. */
bool ui_crosstab_click(ui_crosstab_view *view, const ui_event *event);
/* The cursor's cell, as "lang = ja › label = neg". The table is not empty. */
void ui_crosstab_name_cell(const ui_crosstab_view *view, const ui_crosstab_result *result,
                           fl_buf *out);
uint64_t ui_crosstab_count(const ui_crosstab_view *view, const ui_crosstab_result *result);
void ui_crosstab_draw(ui_crosstab_view *view, const ui_query *query, ui_area pane, bool focused);

#endif
