/* The rows in sight, one a line. */
#ifndef UI_VIEWS_ROWS_TABLE_H
#define UI_VIEWS_ROWS_TABLE_H

#include "ui/state/session.h"
#include "ui/term/canvas.h"
#include "ui/views/rows/columns.h"
#include "ui/views/rows/matches.h"

/* A column in sight. */
typedef struct {
    size_t field;
    int x, width;
    bool is_class;
} ui_slot;

/* Zero is at the first column. */
typedef struct {
    ui_columns columns;
    size_t field;       /* the focused one, which may be hidden */
    size_t left;        /* the place in the order of the first in sight that scrolls */
    FL_VEC(int) widths; /* by field; they only grow, so that scrolling does not shake them */
    FL_VEC(ui_slot) slots;
    size_t still;            /* how many of those are frozen */
    const fl_schema *schema; /* that those belong to; only compared */
    ui_area area;
} ui_table;

/* Follows the page's schema and the session's field. Call it before the others. */
void ui_table_prepare(ui_table *table, const ui_session *session);
void ui_table_draw(ui_table *table, const ui_session *session, ui_lighting lighting, ui_area area,
                   bool focused);
/* Says what is out of sight, or nothing. */
void ui_table_note(const ui_table *table, fl_buf *out);
void ui_table_widen(ui_table *table, const fl_schema *schema, int columns);
/* The field under a point of the canvas, or FL_NONE. */
size_t ui_table_column_at(const ui_table *table, int x);
void ui_table_free(ui_table *table);

#endif
