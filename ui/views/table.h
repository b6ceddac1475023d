/* The rows in sight, one a line. */
#ifndef UI_VIEWS_TABLE_H
#define UI_VIEWS_TABLE_H

#include "base/alloc.h"
#include "ui/state/session.h"
#include "ui/term/canvas.h"
#include "value/schema.h"

/* Zero is at the first column. */
typedef struct {
    size_t left, column;     /* the first in sight, and the focused one */
    FL_VEC(int) widths;      /* by column; they only grow, so that scrolling does not shake them */
    FL_VEC(int) chosen;      /* by column: what the user has set, or 0 */
    FL_VEC(int) edges;       /* where each column in sight ends */
    const fl_schema *schema; /* that those belong to; only compared */
    ui_area area;
} ui_table;

void ui_table_draw(ui_table *table, const ui_session *session, ui_area area, bool focused);
void ui_table_widen(ui_table *table, int columns);
/* The column under a point of the canvas, or FL_NONE. */
size_t ui_table_column_at(const ui_table *table, int x);
void ui_table_free(ui_table *table);

#endif
