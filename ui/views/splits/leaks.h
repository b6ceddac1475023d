/* What leaks between splits: a list of findings with one pair, a table of split against split, and
 * the pairs of one of its cells. */
#ifndef UI_VIEWS_SPLITS_LEAKS_H
#define UI_VIEWS_SPLITS_LEAKS_H

#include "ui/state/queries/check.h"
#include "ui/widgets/notices.h"

/* Zero is at the start. */
typedef struct {
    ui_notices findings;
    size_t pair; /* of the finding at hand */
    ui_list lines, columns;
    ui_area cells; /* as last drawn */
    int cell_width;
    ui_list pairs; /* of the cell at hand */
} ui_leaks_view;

/* Each of these takes a result that has findings. */

/* Keeps the table's cursor on a cell, which it returns. */
const fl_leak_cell *ui_leaks_cell(ui_leaks_view *view, const ui_check_result *check);
/* Puts the table's cursor on the cell of the finding at hand. */
void ui_leaks_follow_finding(ui_leaks_view *view, const ui_check_result *check);
/* Moves to the cell under a click; false if the event is no such click. */
bool ui_leaks_click(ui_leaks_view *view, const ui_event *event);

/* Of the whole pane that the table would like. */
int ui_leak_table_width(const ui_check_result *check);
void ui_leaks_draw_table(ui_leaks_view *view, const ui_check_result *check, ui_area area,
                         bool focused);
void ui_leaks_draw_findings(ui_leaks_view *view, const ui_check_result *check, ui_area area,
                            bool focused);
/* Three lines: the pair at hand, and the keys that mend it. */
void ui_leaks_draw_example(const ui_leaks_view *view, const ui_check_result *check, ui_area area);
void ui_leaks_draw_pairs(ui_leaks_view *view, const ui_check_result *check, ui_area pane);

#endif
