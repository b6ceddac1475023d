#include "ui/state/queries/template_files.h"

#include "inspect/evaluation/task_source.h"
#include "pipeline/catalog.h"

static bool run_template_texts(const ui_run *run, void *result, fl_error *err)
{
    (void)err;
    ui_template_texts_result *out = result;
    out->texts = fl_read_template_texts(run->question.recipe, &out->base.arena);
    return true;
}

static const char *value_of(const fl_recipe *recipe, const fl_option *option, fl_arena *arena)
{
    const char *value = fl_recipe_get(recipe, option);
    return value ? fl_arena_str(arena, fl_cstr(value)).ptr : NULL;
}

static bool run_task_rows(const ui_run *run, void *result, fl_error *err)
{
    ui_task_rows_result *out = result;
    fl_recipe *recipe = fl_recipe_ref(run->question.recipe);
    bool ok = fl_choose_task_rows(run->query->pool->cache, &recipe, run->job, err);
    out->subset = value_of(recipe, FL_OPT(source, config), &out->base.arena);
    out->split = value_of(recipe, FL_OPT(source, split), &out->base.arena);
    fl_recipe_unref(recipe);
    return ok;
}

const ui_query_type ui_template_texts_query = {sizeof(ui_template_texts_result), run_template_texts,
                                               .is_quick = true};
const ui_query_type ui_task_rows_query = {sizeof(ui_task_rows_result), run_task_rows,
                                          .is_quick = true};
