/* A schema as Parquet's leaves, and a row as their entries. All but a map's key are optional. */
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

/* An entry is its leaf's number from 1, a byte for each level, and perhaps a plain value, of which
 * a bool is a byte. A row's entries end with this in place of a leaf. */
enum { PQ_ROW_END };

/* Sets bit 0 of `notes[field]` where a key was absent. */
FL_MUST_USE bool pq_shred(const fl_schema *schema, const fl_value *row, atomic_uint *notes,
                          fl_buf *out, fl_error *err);

#endif
