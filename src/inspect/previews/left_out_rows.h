/* The first rows that one step leaves out, to be looked at. */
#ifndef FL_INSPECT_PREVIEWS_LEFT_OUT_ROWS_H
#define FL_INSPECT_PREVIEWS_LEFT_OUT_ROWS_H

#include "pipeline/pipeline.h"

typedef struct {
    uint64_t number; /* in the source */
    fl_value value;  /* as it came to the step */
    fl_str reason;   /* or a bad row's message */
} fl_row_left_out;

typedef struct {
    FL_VEC(fl_row_left_out) rows;
    bool has_more;
    const fl_schema *schema;
} fl_rows_left_out;

/* `step` counts from 0. All of `*out` lives in `arena`. */
FL_MUST_USE bool fl_rows_left_out_by(fl_pipeline *pipeline, size_t step, size_t most,
                                     fl_arena *arena, fl_rows_left_out *out, fl_error *err);

#endif
