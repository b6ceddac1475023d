/* A Parquet file's footer: the tree of its fields, and its row groups. */
#ifndef FL_FORMATS_PARQUET_METADATA_H
#define FL_FORMATS_PARQUET_METADATA_H

#include "base/alloc.h"
#include "base/str.h"
#include "formats/parquet/numbers.h"
#include "formats/parquet/shared_pages.h"
#include "formats/parquet/thrift.h"
#include "io/input.h"
#include "value/schema.h"

typedef struct pq_node {
    fl_str name;
    const fl_type *type;
    const struct pq_node *children; /* a struct's fields, or a list's one item */
    size_t child_count;
    size_t first_leaf, leaf_count;
    uint32_t definition; /* the level at which it is not null */
    uint32_t repetition; /* of a list's items, or the most that a leaf has */
    pq_physical physical;
    size_t width; /* of a leaf's values; 0 if it varies */
} pq_node;

typedef struct {
    uint64_t rows, size;
    pq_thrift columns;
} pq_group;

typedef struct {
    fl_input *input;
    pq_node root;
    const fl_schema *schema;   /* the root's type, with its Hugging Face features */
    const fl_schema *declared; /* all of those, or NULL */
    FL_VEC(const pq_node *) leaves;
    FL_VEC(pq_group) groups;
    pq_shared_pages shared;
    fl_buf footer;
    fl_arena arena;
} pq_file;

/* Free the file after a failure too. */
FL_MUST_USE bool pq_file_open(pq_file *file, fl_input *input, fl_error *err);
void pq_file_free(pq_file *file);

#endif
