#include "ui/state/prompts.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "io/file.h"
#include "io/output.h"
#include "stage/model/prompt_renderer.h"
#include "ui/state/recipes.h"

static const struct {
    fl_option_id option;
    const char *key;
} shared_keys[] = {{FL_OPT_ID(template, template_text), "jinja"},
                   {FL_OPT_ID(template, choices), "answer_choices"}};

static void forget_choice(ui_prompts *prompts)
{
    while (prompts->chosen.count > 0)
        free(prompts->chosen.items[--prompts->chosen.count]);
}

void ui_prompts_free(ui_prompts *prompts)
{
    forget_choice(prompts);
    free(prompts->chosen.items);
    fl_prompt_file_free(prompts->file);
    free(prompts->path);
    *prompts = (ui_prompts){0};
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
    return index_of(prompts, fl_recipe_get(recipe, FL_OPT(template, template)));
}

/* `stem`, or that with a number, whichever no template has. The caller frees it. */
static char *unused_name(const ui_prompts *prompts, const char *stem)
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
    return !fl_str_is(fl_cstr(fl_recipe_get(recipe, fl_option_of(shared_keys[key].option))),
                      fl_prompt_file_get(prompts->file, index, shared_keys[key].key));
}

void ui_prompts_store(ui_prompts *prompts, fl_recipe **recipe)
{
    if (!prompts->file) {
        char *dataset = ui_source_stem(*recipe);
        prompts->file = fl_prompt_file_new(dataset);
        free(dataset);
    }
    if (!fl_recipe_get(*recipe, FL_OPT(template, template_text)))
        return;
    size_t index = ui_prompts_index(prompts, *recipe);
    if (index == FL_NONE) {
        char *name = unused_name(prompts, fl_recipe_get(*recipe, FL_OPT(template, template))
                                              ? fl_recipe_get(*recipe, FL_OPT(template, template))
                                              : "prompt");
        index = fl_prompt_file_count(prompts->file);
        fl_prompt_file_add(prompts->file, name, FL_NONE);
        fl_recipe_unset(recipe, FL_OPT(template, template));
        ui_recipe_put(recipe, FL_OPT(template, template), name);
        free(name);
    }
    for (size_t key = 0; key < FL_COUNT(shared_keys); key++) {
        if (differs(prompts, index, *recipe, key)) {
            fl_prompt_file_set(prompts->file, index, shared_keys[key].key,
                               fl_recipe_get(*recipe, fl_option_of(shared_keys[key].option)));
            prompts->is_changed = true;
        }
    }
}

void ui_prompts_open(const ui_prompts *prompts, size_t index, fl_recipe **recipe)
{
    fl_error impossible;
    const char *text = fl_prompt_file_get(prompts->file, index, "jinja");
    fl_recipe_unset(recipe, FL_OPT(template, template));
    fl_recipe_unset(recipe, FL_OPT(template, all_templates));
    fl_recipe_unset(recipe, FL_OPT(template, templates_text));
    ui_recipe_put(recipe, FL_OPT(template, template),
                  fl_prompt_file_get(prompts->file, index, "name"));
    if (fl_recipe_set(recipe, FL_OPT(template, template_text), text ? text : "", &impossible))
        ui_recipe_put(recipe, FL_OPT(template, choices),
                      fl_prompt_file_get(prompts->file, index, "answer_choices"));
}

static bool load(ui_prompts *prompts, const fl_recipe *recipe, fl_error *err)
{
    const char *path = fl_recipe_get(recipe, FL_OPT(template, templates));
    bool is_held = fl_recipe_get(recipe, FL_OPT(template, templates_text));
    if (!is_held && (!path || fl_str_is(fl_cstr(path), prompts->path)))
        return true;
    ui_prompts_free(prompts);
    prompts->path = path ? fl_strdup(path) : NULL;
    if (!(prompts->file = fl_config_prompt_file(&FL_CONFIG(recipe, template), err)))
        return false;
    fl_error ignored; /* what cannot be read is not the same */
    fl_prompt_file *on_disk = is_held && path ? fl_prompt_file_load(path, &ignored) : NULL;
    fl_buf ours = {0}, theirs = {0};
    if (on_disk) {
        fl_prompt_file_write(prompts->file, &ours);
        fl_prompt_file_write(on_disk, &theirs);
    }
    prompts->is_copy = is_held && !(on_disk && fl_str_eq(fl_buf_view(&ours), fl_buf_view(&theirs)));
    fl_prompt_file_free(on_disk);
    fl_buf_free(&ours);
    fl_buf_free(&theirs);
    return true;
}

static const char *name_at(const ui_prompts *prompts, size_t index)
{
    return fl_prompt_file_get(prompts->file, index, "name");
}

static void take_choice(ui_prompts *prompts, fl_recipe **recipe)
{
    bool all = fl_recipe_get(*recipe, FL_OPT(template, all_templates));
    if (!all && !fl_recipe_get_nth(*recipe, FL_OPT(template, template), 1))
        return;
    forget_choice(prompts);
    for (size_t i = 0; all ? i < fl_prompt_file_count(prompts->file)
                           : fl_recipe_get_nth(*recipe, FL_OPT(template, template), i) != NULL;
         i++)
        FL_PUSH(prompts->chosen,
                fl_strdup(all ? name_at(prompts, i)
                              : fl_recipe_get_nth(*recipe, FL_OPT(template, template), i)));
    fl_recipe_unset(recipe, FL_OPT(template, all_templates));
    if (!all) {
        fl_recipe_unset(recipe, FL_OPT(template, template));
        ui_recipe_put(recipe, FL_OPT(template, template), prompts->chosen.items[0]);
    }
}

bool ui_prompts_follow(ui_prompts *prompts, fl_recipe **recipe, fl_error *err)
{
    if (!load(prompts, *recipe, err))
        return false;
    if (!prompts->file || fl_prompt_file_count(prompts->file) == 0)
        return true;
    take_choice(prompts, recipe);
    bool is_held = fl_recipe_get(*recipe, FL_OPT(template, templates_text));
    size_t index =
        fl_recipe_get(*recipe, FL_OPT(template, template)) ? ui_prompts_index(prompts, *recipe) : 0;
    if ((is_held || fl_recipe_get(*recipe, FL_OPT(template, templates))) && index != FL_NONE &&
        !fl_recipe_get(*recipe, FL_OPT(template, template_text)))
        ui_prompts_open(prompts, index, recipe);
    else if (is_held && fl_recipe_get(*recipe, FL_OPT(template, template_text)))
        fl_recipe_unset(recipe, FL_OPT(template, templates_text));
    return true;
}

static size_t place_among_chosen(const ui_prompts *prompts, const char *name)
{
    for (size_t i = 0; i < prompts->chosen.count; i++)
        if (strcmp(prompts->chosen.items[i], name) == 0)
            return i;
    return FL_NONE;
}

/* Not those that have since been deleted. */
static size_t count_chosen(const ui_prompts *prompts)
{
    size_t count = 0;
    for (size_t i = 0; i < prompts->chosen.count; i++)
        count += index_of(prompts, prompts->chosen.items[i]) != FL_NONE;
    return count;
}

bool ui_prompts_is_chosen(const ui_prompts *prompts, const fl_recipe *recipe, const char *name)
{
    return count_chosen(prompts) > 0
               ? place_among_chosen(prompts, name) != FL_NONE
               : fl_str_is(fl_cstr(name), fl_recipe_get(recipe, FL_OPT(template, template)));
}

void ui_prompts_choose(ui_prompts *prompts, const fl_recipe *recipe, const char *name, bool chosen)
{
    const char *open = fl_recipe_get(recipe, FL_OPT(template, template));
    if (count_chosen(prompts) == 0 && open)
        FL_PUSH(prompts->chosen, fl_strdup(open));
    size_t at = place_among_chosen(prompts, name);
    if (chosen && at == FL_NONE)
        FL_PUSH(prompts->chosen, fl_strdup(name));
    if (!chosen && at != FL_NONE) {
        free(prompts->chosen.items[at]);
        prompts->chosen.items[at] = prompts->chosen.items[--prompts->chosen.count];
    }
    if (count_chosen(prompts) == 1 && open && place_among_chosen(prompts, open) != FL_NONE)
        forget_choice(prompts);
}

void ui_prompts_rename(ui_prompts *prompts, size_t index, const char *name)
{
    size_t at = place_among_chosen(prompts, name_at(prompts, index));
    if (at != FL_NONE) {
        free(prompts->chosen.items[at]);
        prompts->chosen.items[at] = fl_strdup(name);
    }
    fl_prompt_file_set(prompts->file, index, "name", name);
}

/* The open template's text goes into a copy of the file, so that it can still be undone. */
static void put_whole_file(const ui_prompts *prompts, fl_recipe **recipe)
{
    fl_buf text = {0};
    fl_error impossible;
    fl_prompt_file_write(prompts->file, &text);
    ui_prompts copy = {.file = fl_prompt_file_parse(fl_buf_view(&text), "", &impossible)};
    if (copy.file) {
        ui_prompts_store(&copy, recipe);
        text.len = 0;
        fl_prompt_file_write(copy.file, &text);
    }
    ui_recipe_put(recipe, FL_OPT(template, templates_text), fl_buf_cstr(&text));
    ui_prompts_free(&copy);
    fl_buf_free(&text);
}

void ui_prompts_enclose(const ui_prompts *prompts, fl_recipe **recipe)
{
    if (prompts->file && (prompts->is_changed || prompts->is_copy) &&
        fl_template_mode_of(*recipe) == FL_PROMPTSOURCE)
        put_whole_file(prompts, recipe);
}

void ui_prompts_apply(const ui_prompts *prompts, fl_recipe **recipe)
{
    if (count_chosen(prompts) == 0 || fl_template_mode_of(*recipe) != FL_PROMPTSOURCE)
        return;
    if (prompts->is_copy || !fl_recipe_get(*recipe, FL_OPT(template, templates)) ||
        ui_prompts_are_unsaved(prompts, *recipe))
        put_whole_file(prompts, recipe);
    fl_recipe_unset(recipe, FL_OPT(template, template));
    fl_recipe_unset(recipe, FL_OPT(template, template_text));
    fl_recipe_unset(recipe, FL_OPT(template, choices));
    for (size_t i = 0; i < fl_prompt_file_count(prompts->file); i++)
        if (place_among_chosen(prompts, name_at(prompts, i)) != FL_NONE)
            ui_recipe_put(recipe, FL_OPT(template, template), name_at(prompts, i));
}

bool ui_prompts_are_unsaved(const ui_prompts *prompts, const fl_recipe *recipe)
{
    size_t index = ui_prompts_index(prompts, recipe);
    return prompts->is_changed || (fl_recipe_get(recipe, FL_OPT(template, template_text)) &&
                                   (index == FL_NONE || differs(prompts, index, recipe, 0) ||
                                    differs(prompts, index, recipe, 1)));
}

/* Copies our templates into another file. One whose name is taken there by a different template
 * gets another. */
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
        size_t index = index_of(&other, name_at(prompts, i));
        bool is_there = index != FL_NONE;
        for (size_t key = 0; is_there && key < FL_COUNT(keys); key++)
            is_there = fl_str_is(fl_cstr(fl_prompt_file_get(prompts->file, i, keys[key])),
                                 fl_prompt_file_get(other.file, index, keys[key]));
        if (!is_there) {
            char *name = unused_name(&other, name_at(prompts, i));
            index = fl_prompt_file_count(other.file);
            fl_prompt_file_add(other.file, name, FL_NONE);
            for (size_t key = 0; key < FL_COUNT(keys); key++)
                fl_prompt_file_set(other.file, index, keys[key],
                                   fl_prompt_file_get(prompts->file, i, keys[key]));
            ui_prompts_rename(prompts, i, name);
            free(name);
        }
        if (i == open)
            ui_prompts_open(&other, index, recipe);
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
    bool is_ours = !prompts->is_copy && prompts->path && fl_path_same(path, prompts->path);
    if (fl_path_exists(path) && !is_ours && !move_into(prompts, path, recipe, err))
        return false;
    fl_buf text = {0};
    fl_prompt_file_write(prompts->file, &text);
    bool ok = fl_file_write(path, fl_buf_view(&text), true, err);
    fl_buf_free(&text);
    if (ok) {
        ui_recipe_put(recipe, FL_OPT(template, templates), path);
        prompts->is_copy = false;
        free(prompts->path);
        prompts->path = fl_strdup(fl_recipe_get(*recipe, FL_OPT(template, templates)));
    }
    prompts->is_changed = !ok;
    return ok;
}
