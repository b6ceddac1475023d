#include "ui/state/queries/writing.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "io/output.h"
#include "pipeline/catalog.h"
#include "pipeline/files.h"
#include "pipeline/save.h"
#include "ui/state/prompts.h"

static bool run_export(const ui_run *run, void *result, fl_error *err)
{
    ui_export_result *out = result;
    const ui_export_args *args = run->question.args;
    fl_arena *arena = &out->base.arena;
    fl_warn_of_idle_options(run->question.recipe, run->job);
    bool ok = fl_export(run->pipeline, (fl_export_options){args->replaces, .keeps_source = true},
                        &out->report, err);
    for (const char *warning; (warning = fl_job_warning(run->job, out->warnings.count));)
        FL_ARENA_PUSH(arena, out->warnings, fl_arena_str(arena, fl_cstr(warning)).ptr);
    return ok;
}

static void release_export(void *result)
{
    fl_export_report_free(&((ui_export_result *)result)->report);
}

static bool check_new(const char *path, bool replaces, fl_error *err)
{
    return replaces || !fl_path_exists(path) ||
           fl_fail(err, FL_BAD_INPUT, "%s exists; choose another name", path);
}

static bool run_save_recipe(const ui_run *run, void *result, fl_error *err)
{
    (void)result;
    const ui_save_recipe_args *args = run->question.args;
    return check_new(args->path, args->replaces, err) &&
           fl_pipeline_save(run->pipeline, args->path, args->replaces, err);
}

/* A template may replace its own file, but none that the rows come from. */
static bool guard_rows(const ui_run *run, const char *path, fl_error *err)
{
    fl_recipe *recipe = fl_recipe_through(run->question.recipe, FL_STEPS);
    fl_pipeline *rows = fl_pipeline_open_beside(run->pipeline, recipe);
    bool ok = fl_pipeline_guard(rows, path, false, err);
    fl_pipeline_close(rows);
    fl_recipe_unref(recipe);
    return ok;
}

static bool run_save_text(const ui_run *run, void *result, fl_error *err)
{
    (void)result;
    const ui_save_text_args *args = run->question.args;
    fl_buf bytes = {0};
    bool ok = guard_rows(run, args->path, err) && check_new(args->path, args->replaces, err) &&
              (!fl_path_is_file(args->path) || fl_file_read(args->path, &bytes, err));
    fl_str old = fl_without_bom(fl_buf_view(&bytes));
    if (ok && args->known && old.len > 0 && !fl_str_is(old, args->text) &&
        strcmp(fl_sha256_of(old).hex, args->known) != 0)
        ok = fl_fail(err, FL_BAD_INPUT,
                     "%s has changed since you began to edit it; choose another name", args->path);
    bytes.len -= old.len; /* which leaves the byte order mark */
    fl_buf_text(&bytes, args->text);
    ok = ok && fl_file_write(args->path, fl_buf_view(&bytes), args->replaces, err);
    fl_buf_free(&bytes);
    return ok;
}

static bool run_save_prompts(const ui_run *run, void *result, fl_error *err)
{
    ui_save_prompts_result *out = result;
    const ui_save_prompts_args *args = run->question.args;
    size_t open;
    fl_prompt_file *ours = guard_rows(run, args->path, err)
                               ? ui_prompts_file(run->question.recipe, &open, err)
                               : NULL,
                   *theirs = NULL, *saved = ours;
    bool ok =
        ours && (!fl_path_exists(args->path) || (theirs = fl_prompt_file_load(args->path, err)) ||
                 fl_advise(err, "choose another name"));
    if (theirs && !fl_str_is(fl_cstr(ui_prompts_digest(theirs).hex), args->known)) {
        open = fl_prompt_file_merge(theirs, ours, open);
        saved = theirs;
        out->was_merged = true;
    }
    if (ok) {
        fl_buf text = {0};
        fl_prompt_file_write(saved, &text);
        out->text = fl_arena_take(&out->base.arena, &text).ptr;
        out->open = open == FL_NONE ? NULL
                                    : fl_arena_format(&out->base.arena, "%s",
                                                      fl_prompt_file_get(saved, open, "name"));
        ok = fl_file_write(args->path, fl_cstr(out->text), true, err);
    }
    fl_prompt_file_free(ours);
    fl_prompt_file_free(theirs);
    return ok;
}

const ui_query_type ui_export_query = {sizeof(ui_export_result), run_export, release_export,
                                       UI_ARGS(export, UI_ARG(export, replaces))};
const ui_query_type ui_save_recipe_query = {
    sizeof(ui_result), run_save_recipe, .is_quick = true,
    UI_ARGS(save_recipe, UI_ARG(save_recipe, path), UI_ARG(save_recipe, replaces))};
const ui_query_type ui_save_text_query = {
    sizeof(ui_result), run_save_text, .is_quick = true,
    UI_ARGS(save_text, UI_ARG(save_text, path), UI_ARG(save_text, text),
            UI_ARG(save_text, replaces), UI_ARG(save_text, known))};
const ui_query_type ui_save_prompts_query = {
    sizeof(ui_save_prompts_result), run_save_prompts, .is_quick = true,
    UI_ARGS(save_prompts, UI_ARG(save_prompts, path), UI_ARG(save_prompts, known))};
