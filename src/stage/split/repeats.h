/* Finds the rows that were made from one row of a file: a mixture's repeats, its renderings by
 * several templates or recipes, and the copies that a join makes for several matches. A split keeps
 * those on one side. */
#ifndef FL_STAGE_SPLIT_REPEATS_H
#define FL_STAGE_SPLIT_REPEATS_H

#include "split/categories.h"
#include "stream/stream.h"

/* `*out` is a new reference, or NULL if no two share a row, or no mixture or join has copied any.
 */
FL_MUST_USE bool fl_read_repeats(fl_stream *rows, fl_job *job, fl_categories **out, fl_error *err);

#endif
