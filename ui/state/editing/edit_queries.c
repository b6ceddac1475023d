#include "ui/state/editing/edit_queries.h"

#include <stdlib.h>

#include "inspect/editing/choices.h"
#include "inspect/editing/identity.h"
#include "pipeline/catalog.h"
#include "pipeline/files.h"

static void release_intent(void *intent)
{
    ui_result_unref(((ui_intent *)intent)->rows);
}

ui_intent *ui_intent_new(const fl_edit *edit, const ui_shown_rows *rows, fl_key stamp,
                         bool moves_on)
{
    static const ui_query_type type = {sizeof(ui_intent), .release = release_intent};
    ui_intent *intent = ui_result_new(&type);
    intent->edit = fl_edit_copy(edit, &intent->base.arena);
    intent->rows = ui_result_ref(rows);
    intent->stamp = stamp;
    intent->moves_on = moves_on;
    return intent;
}

/* The patch is read before a line is added, so the cache keeps it as the rows shown have it. */
static bool write_lines(const ui_run *run, ui_edit_result *out, fl_error *err)
{
    fl_recipe *recipe = fl_recipe_ref(run->question.recipe);
    fl_patch_config config = FL_CONFIG(run->question.recipe, patch);
    out->found_more = !config.patch && fl_path_exists(out->path);
    bool ok = config.patch || (fl_pipeline_guard(run->pipeline, out->path, false, err) &&
                               fl_patch_create(out->path, config.id, err) &&
                               fl_recipe_set(&recipe, FL_OPT(patch, patch), out->path, err));
    fl_pipeline *patched = fl_pipeline_open_beside(run->pipeline, recipe);
    fl_buf lines = {0};
    fl_result *read =
        ok && !config.patch ? fl_read_patch(out->path, fl_pipeline_cache(patched), err) : NULL;
    out->is_path_bad = !config.patch && !read;
    fl_result_unref(read);
    ok = !out->is_path_bad && fl_edit_write(&out->edit, patched, &out->ids, &lines, err);
    out->lines = fl_arena_take(&out->base.arena, &lines);
    fl_pipeline_close(patched);
    fl_recipe_unref(recipe);
    return ok;
}

/* An edit finds its row by number, and another file would give that number to another row. */
static bool require_same_files(const ui_run *run, fl_key seen, fl_error *err)
{
    fl_patched_source source;
    bool ok = fl_patched_open(&source, run->pipeline, err) &&
              (fl_key_equal(seen, (fl_key){0}) || fl_key_equal(seen, fl_patched_stamp(&source)) ||
               fl_fail(err, FL_BAD_INPUT,
                       "the source has changed since it was opened; O opens it again"));
    fl_patched_close(&source);
    return ok;
}

static bool run_edit(const ui_run *run, void *result, fl_error *err)
{
    ui_edit_result *out = result;
    const ui_edit_args *args = run->question.args;
    out->edit = fl_edit_copy(&args->intent->edit, &out->base.arena);
    out->path = fl_arena_format(&out->base.arena, "%s", args->path);
    if (!require_same_files(run, args->intent->stamp, err) ||
        !ui_read_ids(run, args->intent->rows, &out->ids, err))
        return false;
    fl_sort_row_ids(&out->ids);
    if (out->ids.count == 0)
        return fl_fail(err, FL_BAD_INPUT, "there is no row to edit");
    if (!write_lines(run, out, err))
        return false;
    for (size_t i = 0; i < out->lines.len; i++)
        out->line_count += out->lines.ptr[i] == '\n';
    return fl_job_check(run->job, err) && fl_patch_append(out->path, out->lines, err);
}

static void release_edit(void *result)
{
    free(((ui_edit_result *)result)->ids.items);
}

ui_edit_result *ui_removal_new(const char *path, fl_str line, size_t at)
{
    ui_edit_result *removal = ui_result_new(&ui_edit_query);
    removal->path = fl_arena_format(&removal->base.arena, "%s", path);
    removal->lines = fl_cstr(fl_arena_format(&removal->base.arena, "%.*s\n", FL_STR_ARG(line)));
    removal->were_removed = true;
    removal->removed_at = at;
    return removal;
}

static bool run_redo(const ui_run *run, void *result, fl_error *err)
{
    (void)result;
    const ui_redo_args *args = run->question.args;
    return (args->forwards != args->made->were_removed ? fl_patch_put_back : fl_patch_take_back)(
        args->made->path, args->made->lines,
        args->made->were_removed ? args->made->removed_at : FL_NONE, err);
}

static bool run_choices(const ui_run *run, void *result, fl_error *err)
{
    ui_choices_result *out = result;
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    return rows &&
           fl_list_choices(rows, fl_cstr(((const ui_choices_args *)run->question.args)->path),
                           run->job, &out->base.arena, &out->list, err);
}

static bool run_patch_lines(const ui_run *run, void *result, fl_error *err)
{
    ui_patch_lines_result *out = result;
    fl_buf text = {0};
    bool ok = fl_patch_read(((const ui_patch_lines_args *)run->question.args)->path, &text, err);
    for (fl_str rest = fl_arena_take(&out->base.arena, &text), line;
         rest.len > 0 && fl_str_next(&rest, '\n', &line);)
        FL_ARENA_PUSH(&out->base.arena, out->lines, line);
    return ok;
}

static bool run_positions(const ui_run *run, void *result, fl_error *err)
{
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    return rows &&
           fl_find_positions(rows, &((const ui_positions_args *)run->question.args)->rows->ids,
                             run->job, &((ui_positions_result *)result)->rows, err);
}

static bool run_identities(const ui_run *run, void *result, fl_error *err)
{
    (void)result;
    fl_patched_source source;
    fl_repeats repeats = {0};
    bool ok =
        fl_patched_open(&source, run->pipeline, err) && fl_repeats_prepare(&repeats, &source, err);
    fl_repeats_free(&repeats);
    fl_patched_close(&source);
    return ok;
}

const ui_query_type ui_edit_query = {sizeof(ui_edit_result), run_edit, release_edit,
                                     .is_quick = true,
                                     UI_ARGS(edit, UI_INPUT(edit, intent), UI_ARG(edit, path))};
const ui_query_type ui_redo_query = {sizeof(ui_result), run_redo, .is_quick = true,
                                     UI_ARGS(redo, UI_INPUT(redo, made), UI_ARG(redo, forwards))};
const ui_query_type ui_choices_query = {sizeof(ui_choices_result), run_choices, .is_quick = true,
                                        UI_ARGS(choices, UI_ARG(choices, path)), .scans = true};
const ui_query_type ui_patch_lines_query = {sizeof(ui_patch_lines_result), run_patch_lines,
                                            .is_quick = true,
                                            UI_ARGS(patch_lines, UI_ARG(patch_lines, path))};
const ui_query_type ui_positions_query = {sizeof(ui_positions_result), run_positions,
                                          ui_shown_rows_release, .is_quick = true,
                                          UI_ARGS(positions, UI_INPUT(positions, rows))};
const ui_query_type ui_identities_query = {sizeof(ui_identities_result), .run = run_identities};
