/* Compares the rows of two streams. */
#ifndef FL_INSPECT_DIFF_COMPARE_H
#define FL_INSPECT_DIFF_COMPARE_H

#include "inspect/diff/diff.h"

/* Takes references to the streams. Free the diff after a failure too. */
FL_MUST_USE bool fl_diff_rows(fl_stream *const streams[2], const fl_diff_options *options,
                              fl_job *job, fl_diff *out, fl_error *err);

#endif
