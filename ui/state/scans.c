#include "ui/state/scans.h"

#include "base/utf8.h"
#include "inspect/fold_leaks.h"
#include "pipeline/catalog.h"
#include "ui/state/browsing.h"

#define USUAL_PACK 512

static void tell_dry_run(void *context, const fl_dry_run *so_far)
{
    ui_dry_run_result *partial = ui_partial(context);
    if (!partial)
        return;
    fl_dry_run_copy(so_far, &partial->dry_run);
    ui_publish(context, partial);
}

static bool run_dry_run(const ui_run *run, void *result, fl_error *err)
{
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    bool ok = rows && fl_dry_run_rows(run->pipeline, rows,
                                      (fl_dry_run_options){run->question.numbers[0], tell_dry_run,
                                                           (void *)run, .packs = true},
                                      &((ui_dry_run_result *)result)->dry_run, err);
    return ok;
}

static void release_dry_run(void *result)
{
    fl_dry_run_free(&((ui_dry_run_result *)result)->dry_run);
}

static bool run_padding(const ui_run *run, void *result, fl_error *err)
{
    (void)err;
    ui_padding_result *out = result;
    const fl_recipe *recipe = run->question.recipe;
    const fl_dry_run *dry_run = &((const ui_dry_run_result *)run->question.input)->dry_run;
    uint64_t limit = fl_recipe_count(recipe, FL_OPT(tokenize, max_length), 0);
    out->pack = FL_MAX(fl_recipe_count(recipe, FL_OPT(batch, pack), limit ? limit : USUAL_PACK), 1);
    out->shares = fl_padding_shares(
        dry_run->lengths.items, dry_run->lengths.count,
        (fl_padding_options){fl_recipe_count(recipe, FL_OPT(batch, batch_size), 1),
                             fl_recipe_get(recipe, FL_OPT(batch, in_tokens)), limit, out->pack});
    return true;
}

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
    const ui_tokenizer *loaded = (const ui_tokenizer *)run->question.input;
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    bool ok = rows && fl_compute_stats(rows,
                                       (fl_statistics_options){
                                           loaded ? loaded->tokenizer : NULL,
                                           .counts_words = run->question.numbers[0] == FL_WORDS},
                                       &(fl_stats_listener){tell_stats, (void *)run}, run->job,
                                       &out->base.arena, &out->fields, err);
    return ok;
}

static bool run_balance(const ui_run *run, void *result, fl_error *err)
{
    ui_balance_result *out = result;
    const ui_dry_run_result *lengths = (const ui_dry_run_result *)run->question.input;
    const fl_parts *parts = fl_pipeline_parts(run->pipeline, true, err);
    return parts && fl_export_account(parts, true, run->job, &out->report, err) &&
           fl_balance_of(parts, lengths ? lengths->dry_run.lengths.items : NULL, run->job,
                         &out->base.arena, &out->balance, err);
}

static void release_balance(void *result)
{
    fl_export_report_free(&((ui_balance_result *)result)->report);
}

static bool read_example(const ui_run *run, fl_stream *stream, uint64_t position,
                         ui_check_result *out, ui_pair *pair, size_t side, fl_error *err)
{
    fl_arena scratch = {0};
    fl_field_list fields =
        fl_field_list_of(fl_stream_schema(stream), out->findings.field, &scratch);
    fl_page_row row;
    size_t got = 0;
    bool ok = fl_stream_page(stream, position, 1, run->job, &scratch, &row, &got, err);
    if (ok && got) {
        fl_str text = fl_fields_text(&fields, &row.row.value, &scratch);
        pair->numbers[side] = row.row.number;
        pair->texts[side] =
            fl_arena_str(&out->base.arena, (fl_str){text.ptr, fl_utf8_offset(text, 4096)});
    }
    fl_arena_free(&scratch);
    return ok;
}

static bool run_check(const ui_run *run, void *result, fl_error *err)
{
    ui_check_result *out = result;
    bool finds_leaks = run->question.numbers[0];
    const fl_parts *parts = fl_pipeline_parts(run->pipeline, finds_leaks, err);
    bool ok = parts &&
              fl_check(run->pipeline, parts,
                       (fl_check_options){run->question.texts[0], .finds_problems = !finds_leaks,
                                          .finds_leaks = finds_leaks},
                       &out->findings, err) &&
              (!finds_leaks || fl_check_folds(run->pipeline, parts, &out->findings, err));
    out->has_folds = ok && parts->partition && parts->partition->folds > 0;
    out->examples =
        fl_arena_zero(&out->base.arena, out->findings.findings.count, sizeof *out->examples);
    for (size_t i = 0; ok && i < out->findings.findings.count; i++) {
        const fl_finding *found = &out->findings.findings.items[i];
        ui_examples *examples = &out->examples[i];
        examples->is_browsed = found->stream == parts->streams.items[0];
        examples->is_in_folds =
            found->split && fl_str_starts(fl_cstr(found->split), FL_STR("fold-"));
        for (uint64_t state = 0, row; ok && finds_leaks && examples->pairs.count < UI_PAIRS &&
                                      fl_selection_next(&found->rows, &state, &row);) {
            ui_pair pair = {.texts = {FL_STR(""), FL_STR("")}};
            ok = read_example(run, found->stream, row, out, &pair, 0, err) &&
                 read_example(run, found->other, found->matches[examples->pairs.count], out, &pair,
                              1, err);
            FL_ARENA_PUSH(&out->base.arena, examples->pairs, pair);
        }
    }

    return ok;
}

static void release_check(void *result)
{
    fl_findings_free(&((ui_check_result *)result)->findings);
}

static bool run_steps(const ui_run *run, void *result, fl_error *err)
{
    ui_steps_result *out = result;
    for (size_t steps = 0; !out->failure && steps <= fl_recipe_step_count(run->question.recipe);
         steps++) {
        fl_stream *rows = fl_pipeline_steps(run->pipeline, steps, err);
        uint64_t count;
        if (rows && fl_stream_count(rows, run->job, &count, err))
            FL_ARENA_PUSH(&out->base.arena, out->counts, count);
        else
            out->failure = fl_arena_format(&out->base.arena, "%s", err->message);
    }
    return true;
}

static void release_probe(void *probe)
{
    fl_tokenizer_unref(((ui_probe *)probe)->probe.tokenizer);
}

ui_result *ui_probe_new(fl_probe probe, const char *title)
{
    static const ui_query_type type = {sizeof(ui_probe), .release = release_probe};
    ui_probe *made = ui_result_new(&type);
    probe.path = fl_arena_str(&made->base.arena, fl_cstr(probe.path)).ptr;
    probe.value.value = fl_value_copy(&probe.value.value, &made->base.arena);
    probe.tokenizer = probe.tokenizer ? fl_tokenizer_ref(probe.tokenizer) : NULL;
    made->probe = probe;
    made->title = fl_arena_str(&made->base.arena, fl_cstr(title)).ptr;
    return &made->base;
}

static bool run_probe(const ui_run *run, void *result, fl_error *err)
{
    ui_shown_rows *shown_rows = result;
    const ui_probe *asked = (const ui_probe *)run->question.input;
    shown_rows->title = fl_arena_str(&shown_rows->base.arena, fl_cstr(asked->title)).ptr;
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    bool ok = rows && fl_probe_rows(rows, &asked->probe, run->job, &shown_rows->rows, err);
    return ok;
}

static bool run_export(const ui_run *run, void *result, fl_error *err)
{
    ui_export_result *out = result;
    fl_arena *arena = &out->base.arena;
    bool ok = fl_export(run->pipeline,
                        (fl_export_options){run->question.numbers[0], .keeps_source = true},
                        &out->report, err);
    for (const char *warning; (warning = fl_job_warning(run->job, out->warnings.count));)
        FL_ARENA_PUSH(arena, out->warnings, fl_arena_str(arena, fl_cstr(warning)).ptr);
    return ok;
}

static void release_export(void *result)
{
    fl_export_report_free(&((ui_export_result *)result)->report);
}

const ui_query_type
    ui_dry_run_query = {sizeof(ui_dry_run_result), run_dry_run, release_dry_run, .waits = true},
    ui_padding_query = {sizeof(ui_padding_result), .run = run_padding},
    ui_stats_query = {sizeof(ui_stats_result), .run = run_stats},
    ui_balance_query = {sizeof(ui_balance_result), run_balance, .release = release_balance},
    ui_check_query = {sizeof(ui_check_result), run_check, release_check, .waits = true},
    ui_steps_query = {sizeof(ui_steps_result), .run = run_steps},
    ui_probe_query = {sizeof(ui_shown_rows), run_probe, .release = ui_shown_rows_release},
    ui_export_query = {sizeof(ui_export_result), run_export, .release = release_export};
