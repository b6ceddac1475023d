/* The rows behind some differences, old beside new. */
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

#endif
