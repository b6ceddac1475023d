/* The second reading of a diff's sides, of just the rows that differ. */
#ifndef FL_INSPECT_DIFF_LISTING_H
#define FL_INSPECT_DIFF_LISTING_H

#include "inspect/diff/sides.h"

/* Fills the diff's differences, sets of fields and moves. `set_counts` gains, as words, the number
 * of rows with each set of fields. */
FL_MUST_USE bool fl_list_differences(const fl_diff_side sides[2], const fl_diff_options *options,
                                     fl_job *job, fl_diff *out, fl_buf *set_counts, fl_error *err);

#endif
