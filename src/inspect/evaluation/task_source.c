#include "inspect/evaluation/task_source.h"

#include "io/remote/remote.h"
#include "pipeline/catalog.h"
#include "stage/model/evaluation/shots.h"
#include "stage/model/template_files.h"

static bool choose_subset(const fl_eval_task *task, fl_recipe **recipe, fl_job *job, fl_error *err)
{
    fl_source_config source = FL_CONFIG(*recipe, source);
    fl_arena arena = {0};
    fl_names subsets = {0};
    if (source.input.count == 1 && !source.config &&
        !fl_remote_open(&source.input.items->value, 1, job, err))
        return false;
    if (task->subset && !source.config && source.input.count == 1 &&
        !fl_path_is_file(source.input.items->value))
        fl_folder_subsets(source.input.items->value, &arena, &subsets);
    /* A folder with one subset stands for the task's, whatever it is called. */
    bool ok = subsets.count < 2 || fl_recipe_set(recipe, FL_OPT(source, config), task->subset, err);
    fl_arena_free(&arena);
    return ok;
}

static bool choose_split(const fl_eval_task *task, const fl_dataset *dataset, fl_recipe **recipe,
                         fl_error *err)
{
    const char *name = fl_asked_split(task);
    size_t split;
    if (fl_is_one_file(dataset)) {
        fl_recipe_unset(recipe, FL_OPT(source, split));
        return true;
    }
    if (!name || fl_recipe_get(*recipe, FL_OPT(source, split)) ||
        fl_recipe_has_phase(*recipe, FL_SPLIT))
        return true;
    if (fl_find_task_split(dataset, name, &split, err))
        return fl_recipe_set(recipe, FL_OPT(source, split), fl_dataset_split_name(dataset, split),
                             err);
    fl_error_prepend(err, "%s: %s_split", task->file, task->test_split ? "test" : "validation");
    return fl_advise(err, "choose one with --split");
}

bool fl_choose_task_rows(fl_cache *cache, fl_recipe **recipe, fl_job *job, fl_error *err)
{
    if (fl_template_mode_of(*recipe) != FL_EVAL_TASK)
        return true;
    fl_recipe *given = fl_recipe_ref(*recipe);
    fl_template_files files;
    bool ok = fl_template_files_load(&FL_CONFIG(given, template), &files, err) &&
              choose_subset(&files.task, recipe, job, err);
    if (ok) {
        size_t chosen;
        fl_recipe *whole = fl_recipe_ref(*recipe);
        fl_recipe_unset(&whole, FL_OPT(source, split));
        fl_pipeline *pipeline = fl_pipeline_open(cache, whole, job, true);
        const fl_dataset *dataset = fl_pipeline_dataset(pipeline, &chosen, err);
        ok = dataset && choose_split(&files.task, dataset, recipe, err);
        fl_pipeline_close(pipeline);
        fl_recipe_unref(whole);
    }
    fl_template_files_free(&files);
    fl_recipe_unref(given);
    return ok;
}
