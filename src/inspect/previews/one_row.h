/* One row through the stages that an export runs, for a screen to watch. */
#ifndef FL_INSPECT_PREVIEWS_ONE_ROW_H
#define FL_INSPECT_PREVIEWS_ONE_ROW_H

#include "pipeline/pipeline.h"
#include "stage/model/trace.h"

/* The stages, up to that phase, are bound on `rows`, of which `row` is one. `counts`, which may be
 * NULL, gains what they left out or noted. */
FL_MUST_USE bool fl_trace_row(fl_pipeline *pipeline, fl_stream *rows, const fl_row *row,
                              fl_phase last, fl_trace *trace, fl_row_counts *counts, fl_error *err);

#endif
