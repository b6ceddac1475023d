#include "inspect/previews/one_row.h"

static void *give_context(void *trace)
{
    return trace;
}

static fl_trace *give_trace(void *trace)
{
    return trace;
}

bool fl_trace_row(fl_pipeline *pipeline, fl_stream *rows, const fl_row *row, fl_phase last,
                  fl_trace *trace, fl_row_counts *counts, fl_error *err)
{
    fl_stream *all = fl_pipeline_apply(pipeline, rows, -1, FL_RENDER, last, err),
              *alone = fl_stream_of_rows(fl_stream_schema(rows), row, 1, 1),
              *output = all ? fl_stream_rebase(all, rows, alone, err) : NULL;
    fl_pass pass = {.context = trace, .open = give_context, .trace = give_trace};
    bool ok = output && fl_pass_run(output, &pass, fl_pipeline_job(pipeline), err);
    if (ok && counts)
        fl_stream_row_counts(output, alone, counts);
    fl_stream_unref(output);
    fl_stream_unref(alone);
    fl_stream_unref(all);
    return ok;
}
