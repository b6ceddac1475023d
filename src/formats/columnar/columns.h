/* Rows as columns in Arrow's layout. Each thread adds rows to columns of its own, which checks and
 * converts their values; appending those to a file's columns then only copies. */
#ifndef FL_FORMATS_COLUMNAR_COLUMNS_H
#define FL_FORMATS_COLUMNAR_COLUMNS_H

#include "formats/writer.h"

/* The largest size of a row, which leaves room for other rows below an offset of 2 GiB. */
#define FL_MAX_ROW_SIZE ((size_t)2000 << 20)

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
/* The same with offsets of 8 bytes throughout, so that any number of rows fits. */
void fl_columns_init_wide(fl_column *root, const fl_schema *schema);
/* Empties them, and keeps their memory. */
void fl_columns_clear(fl_column *root);
void fl_columns_free(fl_column *root);

/* Notes the fields where a key was absent. `*size` is a byte for each value, 4 for each offset, and
 * the data; it decides where a file's batches end. After a failure, only free the columns. */
FL_MUST_USE bool fl_columns_add_row(fl_column *root, const fl_value *row, atomic_uint *notes,
                                    size_t *size, fl_error *err);
/* Copies the values from `first` up to `end` of a column of the same type. */
void fl_columns_append(fl_column *to, const fl_column *from, uint64_t first, uint64_t end);

#endif
