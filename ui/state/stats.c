#include "ui/state/stats.h"

static void tell_stats(void *context, const fl_statistics *so_far, const fl_schema *schema)
{
    ui_stats_result *partial = ui_partial(context);
    if (!partial)
        return;
    partial->fields = fl_statistics_summarize(so_far, schema, &partial->base.arena);
    ui_publish(context, partial);
}

static bool run_stats(const ui_run *run, void *result, fl_error *err)
{
    ui_stats_result *out = result;
    const ui_stats_args *args = run->question.args;
    fl_statistics_options options = {args->tokenizer ? args->tokenizer->tokenizer : NULL,
                                     .counts_words = args->measure == FL_WORDS};
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    return rows && fl_compute_stats(rows, options, &(fl_stats_listener){tell_stats, (void *)run},
                                    run->job, &out->base.arena, &out->fields, err);
}

static void release_probe(void *probe)
{
    fl_tokenizer_unref(((ui_probe *)probe)->probe.tokenizer);
}

ui_probe *ui_probe_new(fl_probe probe, const char *title)
{
    static const ui_query_type type = {sizeof(ui_probe), .release = release_probe};
    ui_probe *made = ui_result_new(&type);
    probe.path = fl_arena_str(&made->base.arena, fl_cstr(probe.path)).ptr;
    probe.value.value = fl_value_copy(&probe.value.value, &made->base.arena);
    probe.tokenizer = probe.tokenizer ? fl_tokenizer_ref(probe.tokenizer) : NULL;
    made->probe = probe;
    made->title = fl_arena_str(&made->base.arena, fl_cstr(title)).ptr;
    return made;
}

static bool run_probe(const ui_run *run, void *result, fl_error *err)
{
    ui_shown_rows *shown_rows = result;
    const ui_probe *asked = ((const ui_probe_args *)run->question.args)->asked;
    shown_rows->title = fl_arena_str(&shown_rows->base.arena, fl_cstr(asked->title)).ptr;
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    return rows && fl_probe_rows(rows, &asked->probe, run->job, &shown_rows->rows, err);
}

const ui_query_type ui_stats_query = {
    sizeof(ui_stats_result), run_stats,
    UI_ARGS(stats, UI_ARG(stats, measure), UI_INPUT(stats, tokenizer))};
const ui_query_type ui_probe_query = {sizeof(ui_shown_rows), run_probe, ui_shown_rows_release,
                                      UI_ARGS(probe, UI_INPUT(probe, asked))};
