#include "ui/state/queries/check.h"

#include "base/utf8.h"
#include "inspect/chats/chats.h"
#include "inspect/fold_leaks.h"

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

static bool find_chats(const ui_run *run, const fl_parts *parts, ui_check_result *out,
                       fl_chat_fields *chats, fl_error *err)
{
    return fl_find_chats(run->pipeline, parts->streams.items[0], &out->findings.arena, chats, err);
}

static bool run_check(const ui_run *run, void *result, fl_error *err)
{
    ui_check_result *out = result;
    const ui_check_args *args = run->question.args;
    bool finds_leaks = args->finds_leaks;
    const fl_parts *parts = fl_pipeline_parts(run->pipeline, finds_leaks, err);
    fl_check_options options = {args->field, args->label, .finds_problems = !finds_leaks,
                                .finds_leaks = finds_leaks, .guesses_tags = true};
    if (!parts || (args->is_guess && !find_chats(run, parts, out, &options.chats, err)))
        return false;
    if (options.chats.fields)
        options.field = NULL;
    else if (args->is_guess && !options.field)
        return true;
    bool ok = fl_check(run->pipeline, parts, options, &out->findings, err);
    size_t first_of_folds = out->findings.findings.count;
    ok = ok && (!finds_leaks || fl_check_folds(run->pipeline, parts, &out->findings, err));
    out->has_folds = ok && parts->partition && parts->partition->folds > 0;
    if (ok && finds_leaks)
        out->leaks = fl_tabulate_leaks(parts, &out->findings, &out->base.arena);
    out->examples =
        fl_arena_zero(&out->base.arena, out->findings.findings.count, sizeof *out->examples);
    for (size_t i = 0; ok && i < out->findings.findings.count; i++) {
        const fl_finding *found = &out->findings.findings.items[i];
        ui_finding_pairs *examples = &out->examples[i];
        examples->is_browsed = found->stream == parts->streams.items[0];
        examples->is_in_folds = i >= first_of_folds;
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

const ui_query_type ui_check_query = {sizeof(ui_check_result),
                                      run_check,
                                      release_check,
                                      .waits = true,
                                      UI_ARGS(check, UI_ARG(check, field),
                                              UI_ARG(check, finds_leaks), UI_ARG(check, label),
                                              UI_ARG(check, is_guess)),
                                      .scans = true};

static bool run_chat_check(const ui_run *run, void *result, fl_error *err)
{
    ui_check_result *out = result;
    const fl_parts *parts = fl_pipeline_parts(run->pipeline, false, err);
    fl_chat_fields chats;
    return parts && find_chats(run, parts, out, &chats, err) &&
           fl_check_chats(run->pipeline, parts, chats, &out->findings, err);
}

const ui_query_type ui_chat_check_query = {sizeof(ui_check_result), run_chat_check, release_check,
                                           .waits = true, .scans = true};
