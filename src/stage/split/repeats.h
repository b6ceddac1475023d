/* Finds the rows of a mixture that were made from one row of a file: its repeats, and its
 * renderings by several templates or recipes. A split keeps those on one side. */
#ifndef FL_STAGE_SPLIT_REPEATS_H
#define FL_STAGE_SPLIT_REPEATS_H

#include "split/categories.h"
#include "stream/stream.h"

/* `*out` is a new reference, or NULL if the rows are of no mixture or no two share a row. */
FL_MUST_USE bool fl_read_repeats(fl_stream *rows, fl_job *job, fl_categories **out, fl_error *err);

#endif
