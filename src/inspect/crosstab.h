/* How often each pair of two fields' values occurs. Memory grows with the distinct pairs. */
#ifndef FL_INSPECT_CROSSTAB_H
#define FL_INSPECT_CROSSTAB_H

#include "inspect/stats.h"

/* One field's values, the commonest first. What is absent is null. */
typedef struct {
    const char *path;
    const fl_type *type;
    fl_frequency *values;
    size_t count;
    bool is_mixed; /* they are of several kinds, apart from null */
} fl_margin;

typedef struct {
    uint32_t places[2]; /* in each margin */
    uint64_t count;
} fl_value_pair;

/* Among values and among pairs, equals are in order of first appearance. */
typedef struct {
    fl_margin margins[2];
    fl_value_pair *pairs; /* the commonest first */
    size_t pair_count;
    uint64_t rows;
} fl_crosstab;

/* The result lives in `arena`. */
FL_MUST_USE bool fl_cross_fields(fl_stream *rows, const fl_str paths[2], fl_job *job,
                                 fl_arena *arena, fl_crosstab *out, fl_error *err);
/* For a table that is to be read: a margin of at most `most` numbers, and perhaps null, is put in
 * ascending order. */
void fl_crosstab_order_numbers(fl_crosstab *table, size_t side, size_t most);
/* The counts of the first values of each margin, `height` lines of `width`. */
FL_RETURNS_NONNULL uint64_t *fl_crosstab_grid(const fl_crosstab *table, size_t height, size_t width,
                                              fl_arena *arena);
/* Asks for the rows of one value. It borrows from the margin. */
fl_probe fl_margin_probe(const fl_margin *margin, size_t place);
/* For people. A class label goes by its name, and a long text is cut. */
void fl_margin_describe(const fl_margin *margin, size_t place, fl_buf *out);

#endif
