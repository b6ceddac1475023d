#include "ui/state/queries/left_out.h"

static bool run_left_out(const ui_run *run, void *result, fl_error *err)
{
    ui_left_out_result *out = result;
    const ui_left_out_args *args = run->question.args;
    return fl_rows_left_out_by(run->pipeline, args->step, args->most, &out->base.arena, &out->found,
                               err);
}

const ui_query_type ui_left_out_query = {
    sizeof(ui_left_out_result), .run = run_left_out,
    UI_ARGS(left_out, UI_ARG(left_out, step), UI_ARG(left_out, most))};
