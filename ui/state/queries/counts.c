#include "ui/state/queries/counts.h"

#include "inspect/steps.h"

static bool run_steps(const ui_run *run, void *result, fl_error *err)
{
    ui_steps_result *out = result;
    for (size_t steps = 0; !out->failure && steps <= fl_recipe_step_count(run->question.recipe);
         steps++) {
        uint64_t count;
        fl_buf note = {0};
        if (fl_try_steps(run->pipeline, steps, &count, &note, err))
            FL_ARENA_PUSH(&out->base.arena, out->counts, count);
        else
            out->failure = fl_arena_format(&out->base.arena, "%s", err->message);
        out->note = fl_arena_take(&out->base.arena, &note);
    }
    return true;
}

static bool run_balance(const ui_run *run, void *result, fl_error *err)
{
    ui_balance_result *out = result;
    const ui_balance_args *args = run->question.args;
    const ui_dry_run_result *lengths = args->lengths;
    if (args->failure)
        return fl_fail(err, FL_BAD_INPUT, "%s", args->failure);
    const fl_parts *parts = fl_pipeline_parts(run->pipeline, true, err);
    out->is_divided = parts && parts->partition;
    return parts &&
           fl_export_account(parts, !fl_pipeline_is_sampled(run->pipeline), run->job, &out->report,
                             err) &&
           fl_balance_of(parts, lengths ? lengths->dry_run.lengths.items : NULL, run->job,
                         &out->base.arena, &out->balance, err);
}

static void release_balance(void *result)
{
    fl_export_report_free(&((ui_balance_result *)result)->report);
}

static bool run_part(const ui_run *run, void *result, fl_error *err)
{
    ui_shown_rows *out = result;
    const ui_part_args *args = run->question.args;
    const fl_parts *parts = fl_pipeline_parts(run->pipeline, true, err);
    out->title = fl_arena_format(&out->base.arena, args->fold < 0 ? "split %s" : "%s", args->name);
    return parts && fl_balance_line_rows(parts, args->name, args->fold, &out->rows, err);
}

const ui_query_type ui_steps_query = {sizeof(ui_steps_result), .run = run_steps, .scans = true};
const ui_query_type ui_balance_query = {
    sizeof(ui_balance_result), run_balance, release_balance,
    UI_ARGS(balance, UI_INPUT(balance, lengths), UI_ARG(balance, failure)), .scans = true};
const ui_query_type ui_part_query = {sizeof(ui_shown_rows), run_part, ui_shown_rows_release,
                                     UI_ARGS(part, UI_ARG(part, name), UI_ARG(part, fold))};
