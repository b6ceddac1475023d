#include "pipeline/save.h"

#include <stdlib.h>

#include "io/output.h"
#include "io/remote/address.h"
#include "pipeline/files.h"
#include "pipeline/inputs.h"
#include "recipe/recipe_file.h"

static bool pin_stage(const fl_stage_type *type, const void *config, fl_binding *binding,
                      void *recipe, fl_error *err)
{
    return !type->pin || type->pin(config, binding, recipe, err);
}

static bool pin_row_lists(const fl_recipe *recipe, fl_recipe **pinned, fl_error *err)
{
    fl_arena arena = {0};
    bool ok = true;
    const fl_section *section;
    for (size_t i = 0, step = 0; ok && (section = fl_recipe_section_at(recipe, i)); i++) {
        for (const fl_setting *setting = section->settings;
             ok && setting < section->settings + section->count; setting++) {
            if (setting->option->kind != FL_OPTION_ROWS || !fl_setting_file(setting))
                continue;
            const char *list = fl_row_list_text(setting->value, &arena, err);
            ok = list &&
                 (section->group->is_step ? fl_recipe_edit_step(pinned, step, list, err)
                                          : fl_recipe_set(pinned, setting->option, list, err));
        }
        step += section->group->is_step;
    }
    fl_arena_free(&arena);
    return ok;
}

/* A dataset is known in keys by the order in which it was opened, and a shard opens them in the
 * order of the list of files. */
static bool open_in_order(fl_pipeline *pipeline, fl_error *err)
{
    fl_arena arena = {0};
    bool ok = !fl_pipeline_input(pipeline, 0) ||
              fl_pipeline_files(pipeline, &arena, &(fl_read_files){0}, err);
    fl_arena_free(&arena);
    return ok;
}

static bool pin_inputs(fl_pipeline *pipeline, fl_recipe **pinned, fl_error *err)
{
    const fl_setting *input;
    for (size_t i = 0; (input = fl_recipe_input(fl_pipeline_recipe(pipeline), i)); i++) {
        /* Only a recipe can record the version of a remote dataset. */
        if (!input->nested && !fl_is_url(input->value))
            continue;
        fl_pipeline *inner = fl_pipeline_input(pipeline, i);
        fl_recipe *nested = fl_check_commands(fl_pipeline_recipe(inner), input->name, err)
                                ? fl_pipeline_pin(inner, err)
                                : NULL;
        if (!nested)
            return false;
        fl_recipe_replace_nested(pinned, i, nested);
        fl_recipe_unref(nested);
    }
    return true;
}

fl_recipe *fl_pipeline_pin(fl_pipeline *pipeline, fl_error *err)
{
    const fl_recipe *recipe = fl_pipeline_recipe(pipeline);
    fl_recipe *pinned = fl_recipe_ref(recipe);
    if (open_in_order(pipeline, err) && pin_inputs(pipeline, &pinned, err) &&
        fl_pipeline_visit(pipeline, pin_stage, &pinned, err) && pin_row_lists(recipe, &pinned, err))
        return pinned;
    fl_recipe_unref(pinned);
    return NULL;
}

bool fl_pipeline_save(fl_pipeline *pipeline, const char *path, bool replace, fl_error *err)
{
    fl_recipe *pinned =
        fl_pipeline_guard(pipeline, path, false, err) ? fl_pipeline_pin(pipeline, err) : NULL;
    if (!pinned)
        return false;
    fl_buf text = {0};
    char *folder = fl_path_parent(path);
    fl_recipe_write(pinned, folder, &text);
    bool ok = fl_file_write(path, fl_buf_view(&text), replace, err);
    free(folder);
    fl_buf_free(&text);
    fl_recipe_unref(pinned);
    return ok;
}
