/* Chooses some differences, and reads the rows behind them, old beside new. */
#ifndef FL_INSPECT_DIFF_PAIRS_H
#define FL_INSPECT_DIFF_PAIRS_H

#include "inspect/diff/diff.h"

typedef struct {
    fl_difference difference;
    const fl_value *rows[2]; /* NULL on a side that lacks it */
} fl_diff_pair;

typedef FL_VEC(fl_diff_pair) fl_diff_pairs;

/* Reads up to `count` of the chosen differences, from the one at place `first` among them. */
FL_MUST_USE bool fl_read_diff_pairs(const fl_diff *diff, const fl_selection *chosen, uint64_t first,
                                    size_t count, fl_job *job, fl_arena *arena, fl_diff_pairs *out,
                                    fl_error *err);
bool fl_field_has_changed(const fl_diff *diff, const fl_difference *difference, fl_str name);

/* Which of a diff's differences to keep. Zero keeps all. */
typedef struct {
    enum { FL_ANY_ROW, FL_OF_KIND, FL_OF_FIELD, FL_OF_MOVE } by;
    size_t which; /* the kind, or the place among the diff's fields or moves */
} fl_diff_filter;

/* Chooses among the differences, and among NEW's rows those that they are about. Free both after a
 * failure too. */
FL_MUST_USE bool fl_filter_differences(const fl_diff *diff, fl_diff_filter filter, fl_job *job,
                                       fl_selection *out, fl_selection *new_rows, fl_error *err);

#endif
