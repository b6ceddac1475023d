/* A schema as Parquet's leaves, and rows as their entries. All but a map's key are optional. */
#ifndef FL_FORMATS_PARQUET_SHRED_H
#define FL_FORMATS_PARQUET_SHRED_H

#include <stdatomic.h>

#include "base/alloc.h"
#include "formats/parquet/numbers.h"
#include "value/schema.h"

typedef struct {
    const fl_type *type;
    pq_physical physical;
    size_t width; /* 0 if it varies */
    uint32_t definition, repetition;
    fl_kind plain_kind; /* of the values that are stored just as they are; FL_NULL if none are */
    uint32_t depth;
    fl_str path; /* that many names, as Thrift's list has them */
} pq_leaf;

typedef struct {
    FL_VEC(pq_leaf) leaves;
    fl_str elements; /* as Thrift's list of SchemaElement, without the list's header */
    size_t element_count;
    fl_arena arena;
} pq_layout;

void pq_layout_make(const fl_schema *schema, pq_layout *out);

/* A byte for each level, and plain values, of which a bool is a byte. A leaf outside any list has
 * no repetition levels. */
typedef struct {
    fl_buf repetitions, definitions, values;
} pq_entries;

void pq_entries_free(pq_entries *entries);

typedef struct {
    pq_entries entries;
    /* Of a leaf in a list, two varints for each row: its entries, and its values' bytes. */
    fl_buf row_sizes;
    size_t entries_sized, bytes_sized; /* their sums */
} pq_leaf_rows;

/* Some rows, leaf by leaf. */
typedef struct {
    const fl_schema *schema;
    const pq_layout *layout;
    pq_leaf_rows *leaves;
    FL_VEC(size_t) sizes; /* by row: a byte for each entry, and the values */
    size_t size;          /* their sum */
} pq_rows;

/* Borrows both. */
pq_rows pq_rows_new(const fl_schema *schema, const pq_layout *layout);
/* Empties them, and keeps their memory. */
void pq_rows_clear(pq_rows *rows);
void pq_rows_free(pq_rows *rows);

/* Adds a row. Sets bit 0 of `notes[field]` where a key was absent. */
FL_MUST_USE bool pq_shred(pq_rows *rows, const fl_value *row, atomic_uint *notes, fl_error *err);

#endif
