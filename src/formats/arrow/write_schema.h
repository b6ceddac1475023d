/* The message that starts an Arrow stream, which a Parquet file may hold too. */
#ifndef FL_FORMATS_ARROW_WRITE_SCHEMA_H
#define FL_FORMATS_ARROW_WRITE_SCHEMA_H

#include "formats/columnar/columns.h"

/* Replaces the contents of `out`. The message has the columns' Hugging Face features. Unless
 * `with_dictionaries`, a column that came from a dictionary has its values' type. */
void ar_schema_write(const fl_column *root, bool with_dictionaries, fl_buf *out);
/* Whether Arrow stores it as views: string_view and binary_view. */
bool ar_is_view(const fl_type *type);

#endif
