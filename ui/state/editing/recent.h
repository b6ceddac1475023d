/* The edits since the rows were last read. They are in the patch, but reading it anew would move
 * the rows under the cursor and take a pass; so until then they are drawn over each page. */
#ifndef UI_STATE_EDITING_RECENT_H
#define UI_STATE_EDITING_RECENT_H

#include "ui/state/editing/edit_queries.h"

/* Zero has none. */
typedef struct {
    FL_VEC(const ui_edit_result *) edits;
    size_t line_count;
    uint64_t revision;
} ui_recent;

/* Takes a reference. */
void ui_recent_add(ui_recent *recent, const ui_edit_result *made);
/* False if it is not the last one. */
bool ui_recent_remove(ui_recent *recent, const ui_edit_result *made);
/* How many rows that come earlier in the source they leave out. */
uint64_t ui_recent_left_out_before(const ui_recent *recent, fl_row_id id);
/* Makes the query's latest page show them. */
void ui_recent_apply(const ui_recent *recent, ui_query *page);
/* Leaves none. */
void ui_recent_clear(ui_recent *recent);

#endif
