/* Which of a table's columns are frozen, hidden or resized. It goes by their names, so it outlasts
 * a change to the steps. */
#ifndef UI_VIEWS_ROWS_COLUMNS_H
#define UI_VIEWS_ROWS_COLUMNS_H

#include "base/tables/intern.h"
#include "value/schema.h"

typedef struct {
    int width; /* 0 for what its cells need */
    bool is_frozen, is_hidden;
} ui_column_choice;

/* Zero has no choices. */
typedef struct {
    fl_intern names;
    FL_VEC(ui_column_choice) choices; /* by name */

    FL_VEC(size_t) order; /* the schema's fields that are shown, the frozen ones first */
    size_t frozen, hidden;
} ui_columns;

ui_column_choice ui_column_choice_of(const ui_columns *columns, fl_str name);
/* Valid until the next call. */
FL_RETURNS_NONNULL ui_column_choice *ui_column_choose(ui_columns *columns, fl_str name);
void ui_columns_unhide(ui_columns *columns);

/* Sets the order and the counts. */
void ui_columns_arrange(ui_columns *columns, const fl_schema *schema);
/* A field's place in the order; for a hidden one, that of the next that is shown, or the last. */
size_t ui_columns_place(const ui_columns *columns, size_t field);
void ui_columns_free(ui_columns *columns);

#endif
