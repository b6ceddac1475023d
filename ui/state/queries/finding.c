#include "ui/state/queries/finding.h"

#include "inspect/search.h"

static bool run_search(const ui_run *run, void *result, fl_error *err)
{
    ui_search_result *found = result;
    const ui_search_args *args = run->question.args;
    fl_search search = {{args->text, args->is_regex}, args->field, args->from, args->backwards};
    fl_buf path = {0};
    bool ok = fl_search_rows(args->page->shown, &search, run->job, &found->position, &path, err);
    found->path = fl_arena_take(&found->base.arena, &path).ptr;
    return ok;
}

static void tell_count(void *run, uint64_t count)
{
    ui_matches_result *partial = ui_partial(run);
    if (!partial)
        return;
    partial->count = count;
    ui_publish(run, partial);
}

static bool run_matches(const ui_run *run, void *result, fl_error *err)
{
    ui_matches_result *out = result;
    const ui_matches_args *args = run->question.args;
    fl_stream *all = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err),
              *shown = all ? ui_shown_stream(all, args->shown_rows, run->job, err) : NULL;
    bool ok =
        shown && fl_matching_rows(
                     shown, &(fl_search){{args->text, args->is_regex}, .field = args->field},
                     &(fl_match_listener){tell_count, (void *)run}, run->job, &out->places, err);
    fl_stream_unref(shown);
    if (ok)
        out->rows = args->shown_rows ? fl_selection_among(&args->shown_rows->rows, &out->places)
                                     : fl_selection_copy(&out->places);
    out->count = out->places.count;
    return ok;
}

static void release_matches(void *result)
{
    fl_selection_free(&((ui_matches_result *)result)->places);
    fl_selection_free(&((ui_matches_result *)result)->rows);
}

const ui_query_type ui_search_query = {sizeof(ui_search_result), run_search, .is_quick = true,
                                       UI_ARGS(search, UI_INPUT(search, page), UI_ARG(search, text),
                                               UI_ARG(search, is_regex), UI_ARG(search, field),
                                               UI_ARG(search, from), UI_ARG(search, backwards))};
const ui_query_type ui_matches_query = {sizeof(ui_matches_result), run_matches, release_matches,
                                        UI_ARGS(matches, UI_INPUT(matches, shown_rows),
                                                UI_ARG(matches, text), UI_ARG(matches, is_regex),
                                                UI_ARG(matches, field)),
                                        .scans = true};
