/* Runs a recipe's steps for nothing but their outcome. */
#ifndef FL_INSPECT_STEPS_H
#define FL_INSPECT_STEPS_H

#include "pipeline/pipeline.h"

/* Counts the rows after the first so many steps, and fails if an expression does on any row.
 * `note`, which may be NULL, gains what the steps noted of rows. */
FL_MUST_USE bool fl_try_steps(fl_pipeline *pipeline, size_t steps, uint64_t *count, fl_buf *note,
                              fl_error *err);

#endif
