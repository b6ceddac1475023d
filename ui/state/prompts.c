#include "ui/state/prompts.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "io/file.h"
#include "io/output.h"
#include "pipeline/prompter.h"
#include "ui/state/recipes.h"

static const char *const shared_keys[][2] = {{"template-text", "jinja"},
                                             {"choices", "answer_choices"}};

void ui_prompts_free(ui_prompts *prompts)
{
    fl_prompt_file_free(prompts->file);
    free(prompts->path);
    *prompts = (ui_prompts){0};
}

bool ui_prompts_follow(ui_prompts *prompts, const fl_recipe *recipe, fl_error *err)
{
    const char *path = fl_recipe_get(recipe, "templates");
    if (!path || fl_str_is(fl_cstr(path), prompts->path))
        return true;
    ui_prompts_free(prompts);
    prompts->path = fl_strdup(path);
    return (prompts->file = fl_path_exists(path) ? fl_prompt_file_load(path, err)
                                                 : fl_recipe_prompt_file(recipe, err));
}

static size_t index_of(const ui_prompts *prompts, const char *name)
{
    size_t index;
    fl_error ignored;
    return prompts->file && name && fl_prompt_file_find(prompts->file, name, &index, &ignored)
               ? index
               : FL_NONE;
}

size_t ui_prompts_index(const ui_prompts *prompts, const fl_recipe *recipe)
{
    return index_of(prompts, fl_recipe_get(recipe, "template"));
}

char *ui_prompts_free_name(const ui_prompts *prompts, const char *stem)
{
    char *name = fl_strdup(stem);
    for (size_t number = 2; index_of(prompts, name) != FL_NONE; number++) {
        free(name);
        name = fl_format("%s %zu", stem, number);
    }
    return name;
}

static bool differs(const ui_prompts *prompts, size_t index, const fl_recipe *recipe, size_t key)
{
    return !fl_str_is(fl_cstr(fl_recipe_get(recipe, shared_keys[key][0])),
                      fl_prompt_file_get(prompts->file, index, shared_keys[key][1]));
}

void ui_prompts_store(ui_prompts *prompts, fl_recipe **recipe)
{
    if (!prompts->file) {
        char *dataset = ui_source_stem(*recipe);
        prompts->file = fl_prompt_file_new(dataset);
        free(dataset);
    }
    if (!fl_recipe_get(*recipe, "template-text"))
        return;
    size_t index = ui_prompts_index(prompts, *recipe);
    if (index == FL_NONE) {
        char *name = ui_prompts_free_name(prompts, fl_recipe_get(*recipe, "template")
                                                       ? fl_recipe_get(*recipe, "template")
                                                       : "prompt");
        index = fl_prompt_file_count(prompts->file);
        fl_prompt_file_add(prompts->file, name, FL_NONE);
        fl_recipe_unset(recipe, "template");
        ui_recipe_put(recipe, "template", name);
        free(name);
    }
    for (size_t key = 0; key < FL_COUNT(shared_keys); key++) {
        if (differs(prompts, index, *recipe, key)) {
            fl_prompt_file_set(prompts->file, index, shared_keys[key][1],
                               fl_recipe_get(*recipe, shared_keys[key][0]));
            prompts->is_changed = true;
        }
    }
}

void ui_prompts_open(const ui_prompts *prompts, size_t index, fl_recipe **recipe)
{
    fl_error impossible;
    const char *text = fl_prompt_file_get(prompts->file, index, "jinja");
    fl_recipe_unset(recipe, "template");
    fl_recipe_unset(recipe, "all-templates");
    fl_recipe_unset(recipe, "templates-text");
    ui_recipe_put(recipe, "template", fl_prompt_file_get(prompts->file, index, "name"));
    if (fl_recipe_set(recipe, "template-text", text ? text : "", &impossible))
        ui_recipe_put(recipe, "choices",
                      fl_prompt_file_get(prompts->file, index, "answer_choices"));
}

bool ui_prompts_are_unsaved(const ui_prompts *prompts, const fl_recipe *recipe)
{
    size_t index = ui_prompts_index(prompts, recipe);
    return prompts->is_changed || (fl_recipe_get(recipe, "template-text") &&
                                   (index == FL_NONE || differs(prompts, index, recipe, 0) ||
                                    differs(prompts, index, recipe, 1)));
}

/* Copies our templates into another file. One whose name is taken there gets another. */
static bool move_into(ui_prompts *prompts, const char *path, fl_recipe **recipe, fl_error *err)
{
    static const char *const keys[] = {"jinja",         "answer_choices",    "reference",
                                       "original_task", "choices_in_prompt", "metrics",
                                       "languages"};
    ui_prompts other = {.file = fl_prompt_file_load(path, err)};
    if (!other.file)
        return fl_advise(err, "choose another name");
    for (size_t i = 0, open = ui_prompts_index(prompts, *recipe);
         i < fl_prompt_file_count(prompts->file); i++) {
        char *name = ui_prompts_free_name(&other, fl_prompt_file_get(prompts->file, i, "name"));
        size_t index = fl_prompt_file_count(other.file);
        fl_prompt_file_add(other.file, name, FL_NONE);
        for (size_t key = 0; key < FL_COUNT(keys); key++)
            fl_prompt_file_set(other.file, index, keys[key],
                               fl_prompt_file_get(prompts->file, i, keys[key]));
        if (i == open)
            ui_prompts_open(&other, index, recipe);
        free(name);
    }
    fl_prompt_file_free(prompts->file);
    prompts->file = other.file;
    free(prompts->path);
    prompts->path = NULL;
    return true;
}

bool ui_prompts_save(ui_prompts *prompts, const char *path, fl_recipe **recipe, fl_error *err)
{
    ui_prompts_store(prompts, recipe);
    if (fl_path_exists(path) && !(prompts->path && fl_path_same(path, prompts->path)) &&
        !move_into(prompts, path, recipe, err))
        return false;
    fl_buf text = {0};
    fl_prompt_file_write(prompts->file, &text);
    bool ok = fl_file_write(path, fl_buf_view(&text), true, err);
    fl_buf_free(&text);
    if (ok) {
        ui_recipe_put(recipe, "templates", path);
        free(prompts->path);
        prompts->path = fl_strdup(fl_recipe_get(*recipe, "templates"));
    }
    prompts->is_changed = !ok;
    return ok;
}
