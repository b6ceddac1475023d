/* The ids that the stages would make of each of some rows, for fl_bind_lengths. */
#ifndef FL_PIPELINE_LENGTHS_H
#define FL_PIPELINE_LENGTHS_H

#include "stage/binder.h"

/* `output` is made of `rows` by maps. Returns a new reference to a
 * cached result that holds fl_token_counts, or NULL on failure. */
fl_result *fl_row_lengths(fl_stream *rows, fl_stream *output, fl_job *job, fl_error *err);

#endif
