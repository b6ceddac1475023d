/* A table's cells, which sum up a row's example. */
#ifndef UI_VIEWS_EXAMPLES_CELLS_H
#define UI_VIEWS_EXAMPLES_CELLS_H

#include "ui/term/style.h"
#include "value/schema.h"

/* As ui_value_brief, for the row's value of that field of the schema. */
ui_style ui_cell_brief(const fl_schema *schema, const fl_value *row, size_t column, size_t limit,
                       fl_buf *out);

/* "user: The hinge…". False, with nothing added, for NULL or any value but a turn of a chat. */
bool ui_turn_brief(const fl_value *value, size_t limit, fl_buf *out);

#endif
