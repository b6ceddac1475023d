/* Rows as columns in Arrow's layout. Any thread encodes a row, which checks and converts its
 * values; adding encoded rows to the columns then only copies. */
#ifndef FL_FORMATS_COLUMNAR_COLUMNS_H
#define FL_FORMATS_COLUMNAR_COLUMNS_H

#include "formats/writer.h"

/* The most bytes in an encoded row, which leaves room for other rows below an offset of 2 GiB. */
#define FL_MAX_ENCODED_ROW ((size_t)2000 << 20)

typedef struct fl_column {
    const fl_type *type;
    size_t width;        /* of a value in `data`; 0 for bits, and if it varies */
    size_t offset_width; /* 4 or 8, or 0 if it has no offsets */
    size_t list_size;    /* of a list that has none */
    uint64_t length, nulls;
    fl_buf valid, offsets, data;
    struct fl_column *children;
    size_t child_count;
} fl_column;

/* Makes empty columns for a schema that fl_features_storable gave. The root is a struct. */
void fl_columns_init(fl_column *root, const fl_schema *schema);
/* Empties them, and keeps their memory. */
void fl_columns_clear(fl_column *root);
void fl_columns_free(fl_column *root);

/* Appends the row to `out`, and only reads `root`. Notes the fields where a key was absent. */
FL_MUST_USE bool fl_columns_encode(const fl_column *root, const fl_value *row, atomic_uint *notes,
                                   fl_buf *out, fl_error *err);
/* Takes one row off `*encoded`. */
void fl_columns_add(fl_column *root, fl_str *encoded);

#endif
