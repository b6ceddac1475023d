/* A field as a split sees it: for each row, the number of its value. */
#ifndef FL_SPLIT_CATEGORIES_H
#define FL_SPLIT_CATEGORIES_H

#include <stdatomic.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "base/number.h"
#include "split/dates.h"

#define FL_SPLIT_MAX_ROWS (UINT32_MAX - 1)
#define fl_fail_too_many_rows(err) \
    fl_fail(err, FL_BAD_INPUT, "a split takes at most %s rows", fl_grouped(FL_SPLIT_MAX_ROWS).text)

/* Reference-counted, and immutable once filled. */
typedef struct {
    FL_VEC(uint32_t) ids;    /* by row; values are numbered in order of first appearance */
    uint32_t distinct;       /* above every id */
    FL_VEC(fl_value) values; /* by id; may stop short of `distinct`, to save memory */
    fl_arena arena;
    atomic_uint references;
} fl_categories;

FL_RETURNS_NONNULL fl_categories *fl_categories_new(void);
FL_RETURNS_NONNULL fl_categories *fl_categories_ref(fl_categories *column);
/* Accepts NULL. */
void fl_categories_unref(fl_categories *column);

/* A NULL column gives every row the same value. */
static inline uint32_t fl_categories_id(const fl_categories *column, uint32_t row)
{
    return column ? column->ids.items[row] : 0;
}

static inline uint32_t fl_categories_distinct(const fl_categories *column)
{
    return column ? column->distinct : 1;
}

/* The rows of each id, on the heap. */
FL_RETURNS_NONNULL uint32_t *fl_categories_counts(const fl_categories *column);
/* The value for people, cut to a readable length: "pos", "en, 3", "null". */
FL_RETURNS_NONNULL const char *fl_categories_label(const fl_categories *column, uint32_t id,
                                                   fl_arena *arena);

/* Gives each value its rank from 0 in fl_value_compare's order; equal values share a rank. */
void fl_rank_values(const fl_value *values, uint32_t count, uint32_t *ranks);

/* Each of these returns a new reference. */

/* Both fields as one. */
FL_RETURNS_NONNULL fl_categories *fl_categories_pair(const fl_categories *first,
                                                     const fl_categories *second);
/* Numbers cut into `bins` ranges of about equal counts; equal numbers stay together, and null
 * stays a value of its own. A column of anything else, or of few numbers, is returned as it is.
 * Needs all the values. */
FL_RETURNS_NONNULL fl_categories *fl_categories_quantiles(fl_categories *column, uint32_t bins);
/* The values that have fewer than `least` rows become one. */
FL_RETURNS_NONNULL fl_categories *fl_categories_pool(const fl_categories *column, uint32_t least);
/* Groups in which rows stay together if `groups` (which may be NULL) or `links` has them so.
 * Ids of `links` need not be in order of appearance, and are below `link_count`. */
FL_RETURNS_NONNULL fl_categories *fl_categories_link(const fl_categories *groups,
                                                     const uint32_t *links, uint32_t link_count,
                                                     uint32_t rows);
/* Ids that are ranks in time, with no values; NULL on failure, with the row at fault in `*row`.
 * Needs all the values. */
fl_categories *fl_categories_times(const fl_categories *column, fl_date_order order, uint32_t *row,
                                   fl_error *err);

#endif
