/* A table's rows as numbers: continuous columns scaled to -1..1, and discrete ones one-hot. */
#ifndef FL_TABULAR_ENCODER_H
#define FL_TABULAR_ENCODER_H

#include "base/error.h"
#include "base/str.h"
#include "base/tables/intern.h"
#include "base/utf8.h"
#include "value/schema.h"
#include "value/value.h"

#define FL_ENCODER_VERSION 1
#define FL_MAX_CATEGORIES 10000

/* FL_UNDECIDED becomes continuous if every cell of train is a number or missing. */
typedef enum { FL_UNDECIDED, FL_CONTINUOUS, FL_DISCRETE } fl_column_kind;

typedef struct {
    fl_str name;
    fl_column_kind role;
    size_t place;    /* among the source's columns */
    size_t rank;     /* the same, among the encoder's own */
    bool is_target;  /* goes to `labels`, as a class's index or as the number itself */
    bool is_numeric; /* categories compare as numbers */
    bool is_integer;
    double least, most;
    const fl_value *categories; /* the commonest first */
    size_t start, width;        /* in a row's values; `width` counts the categories */
    fl_intern keys;             /* of the categories */
} fl_encoded_column;

/* Zero is empty. Columns stand in the order of their values. */
typedef struct {
    FL_VEC(fl_encoded_column) columns;
    size_t width;
    fl_arena arena;
} fl_table_encoder;

/* Puts continuous columns first, drops undecided ones, and sets each one's start, rank and keys. */
void fl_encoder_finish(fl_table_encoder *encoder);
void fl_encoder_free(fl_table_encoder *encoder);
const fl_encoded_column *fl_encoder_target(const fl_table_encoder *encoder);

const fl_member *fl_table_search(const fl_value *row, fl_str name);

/* NULL if the row lacks the column. */
static inline const fl_member *fl_table_cell(const fl_value *row, const fl_encoded_column *column)
{
    return column->place < row->len && fl_str_eq(row->members[column->place].key, column->name)
               ? &row->members[column->place]
               : fl_table_search(row, column->name);
}
/* False if the cell is no number. A missing one (empty, NA, NaN) gives NaN. */
bool fl_cell_number(const fl_value *cell, double *out);
/* The cell as its file spelt it; empty if it is missing. It may be in `scratch`. */
fl_str fl_cell_text(const fl_member *cell, fl_buf *scratch);
/* The same for equal categories; empty if the cell can be in none. */
fl_str fl_category_key(const fl_encoded_column *column, const fl_member *cell, fl_buf *scratch);
#define fl_fail_not_number(err, column, text)                                                    \
    fl_fail(err, FL_BAD_INPUT,                                                                   \
            "column `%.*s` is continuous, but `%.*s` is no number; mend it, or name the column " \
            "with --discrete",                                                                   \
            FL_STR_ARG((column)->name), (int)fl_utf8_offset(text, 60), (text).ptr)

typedef struct {
    fl_value values, label;
    FL_VEC(const fl_encoded_column *) unseen; /* whose category is empty, or was not in train */
} fl_encoded_row;

/* The result lives in `arena`. */
FL_MUST_USE bool fl_encode_table_row(const fl_table_encoder *encoder, const fl_value *row,
                                     fl_buf *scratch, fl_arena *arena, fl_encoded_row *out,
                                     fl_error *err);
/* The same, but the values are an array unless one is missing. */
FL_MUST_USE bool fl_encode_table_array(const fl_table_encoder *encoder, const fl_value *row,
                                       fl_buf *scratch, fl_arena *arena, fl_encoded_row *out,
                                       fl_error *err);
/* From `values` and `labels`, or from a row of bare numbers. */
FL_MUST_USE bool fl_decode_table_row(const fl_table_encoder *encoder, const fl_value *row,
                                     fl_arena *arena, fl_value *out, fl_error *err);
const fl_schema *fl_decoded_schema(const fl_table_encoder *encoder, fl_arena *arena);

#endif
