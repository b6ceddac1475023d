#include "ui/state/prompts.h"

#include "inspect/previews/template_folder.h"

#include <stdlib.h>

#include "io/file.h"
#include "ui/state/recipes.h"

static void forget_choice(ui_prompts *prompts)
{
    while (prompts->chosen.count > 0)
        free(prompts->chosen.items[--prompts->chosen.count]);
    while (prompts->absent.count > 0)
        free(prompts->absent.items[--prompts->absent.count]);
}

void ui_prompts_free(ui_prompts *prompts)
{
    forget_choice(prompts);
    free(prompts->chosen.items);
    free(prompts->absent.items);
    free(prompts->path);
    fl_recipe_unref(prompts->followed);
    *prompts = (ui_prompts){0};
}

static void set_if_other(fl_prompt_file *file, size_t index, const char *key, const char *value)
{
    if (!fl_str_is(fl_cstr(value), fl_prompt_file_get(file, index, key)))
        fl_prompt_file_set(file, index, key, value);
}

fl_prompt_file *ui_prompts_file(const fl_recipe *recipe, size_t *open, fl_error *err)
{
    fl_template_config config = FL_CONFIG(recipe, template);
    const char *name = config.template.count ? config.template.items->value : NULL;
    char *dataset = ui_source_stem(recipe);
    fl_prompt_file *file =
        config.templates_text ? fl_config_prompt_file(&config, err) : fl_prompt_file_new(dataset);
    free(dataset);
    *open = file ? fl_prompt_file_index(file, name) : FL_NONE;
    if (!file || !config.template_text)
        return file;
    if (*open == FL_NONE) {
        char *unused = fl_prompt_file_unused_name(file, name ? name : "prompt");
        *open = fl_prompt_file_count(file);
        fl_prompt_file_add(file, unused, FL_NONE);
        free(unused);
    }
    set_if_other(file, *open, "jinja", config.template_text);
    set_if_other(file, *open, "answer_choices", config.choices);
    return file;
}

static void hold(fl_recipe **recipe, fl_prompt_file *file)
{
    fl_buf text = {0};
    fl_prompt_file_write(file, &text);
    ui_recipe_put(recipe, FL_OPT(template, templates_text), fl_buf_cstr(&text));
    fl_buf_free(&text);
}

static void close_template(fl_recipe **recipe)
{
    fl_recipe_unset(recipe, FL_OPT(template, template));
    fl_recipe_unset(recipe, FL_OPT(template, all_templates));
    fl_recipe_unset(recipe, FL_OPT(template, template_text));
    fl_recipe_unset(recipe, FL_OPT(template, choices));
}

void ui_prompts_put(fl_recipe **recipe, fl_prompt_file *file, size_t open)
{
    close_template(recipe);
    hold(recipe, file);
    if (open == FL_NONE)
        return;
    fl_error impossible;
    const char *text = fl_prompt_file_get(file, open, "jinja");
    ui_recipe_put(recipe, FL_OPT(template, template), fl_prompt_file_get(file, open, "name"));
    if (fl_recipe_set(recipe, FL_OPT(template, template_text), text ? text : "", &impossible))
        ui_recipe_put(recipe, FL_OPT(template, choices),
                      fl_prompt_file_get(file, open, "answer_choices"));
}

fl_digest ui_prompts_digest(fl_prompt_file *file)
{
    fl_buf text = {0};
    fl_prompt_file_write(file, &text);
    fl_digest digest = fl_sha256_of(fl_buf_view(&text));
    fl_buf_free(&text);
    return digest;
}

static bool is_on_disk(const ui_prompts *prompts, fl_digest digest)
{
    return strcmp(digest.hex, prompts->on_disk.hex) == 0;
}

static void set_path(ui_prompts *prompts, const char *path)
{
    char *copy = path ? fl_strdup(path) : NULL;
    free(prompts->path);
    prompts->path = copy;
    prompts->on_disk = (fl_digest){0};
}

void ui_prompts_mark_saved(ui_prompts *prompts, const char *path, const char *text)
{
    set_path(prompts, path);
    prompts->on_disk = fl_sha256_of(fl_cstr(text));
    fl_recipe_unref(prompts->followed);
    prompts->followed = NULL;
}

bool ui_prompts_hide_edits(const ui_prompts *prompts, const fl_recipe *recipe)
{
    const char *held = fl_recipe_get(recipe, FL_OPT(template, templates_text));
    return held && !is_on_disk(prompts, fl_sha256_of(fl_cstr(held)));
}

/* A recipe that already holds a file keeps it, whatever the disk has. */
static bool load(ui_prompts *prompts, fl_recipe **recipe, fl_error *err)
{
    if (!fl_find_own_templates(recipe, err))
        return false;
    fl_template_config config = FL_CONFIG(*recipe, template);
    bool is_known = fl_str_is(fl_cstr(config.templates), prompts->path);
    if (is_known && (config.templates_text || !*prompts->on_disk.hex))
        return true;
    /* A draft spells the same file's path in another way. */
    if (!is_known &&
        !(prompts->path && config.templates && fl_path_same(prompts->path, config.templates)))
        forget_choice(prompts);
    set_path(prompts, config.templates);
    fl_prompt_file *file = config.templates ? fl_prompt_file_load(config.templates, err) : NULL;
    if (!file)
        return !config.templates || config.templates_text;
    fl_digest digest = ui_prompts_digest(file);
    fl_prompt_file *held = config.templates_text ? fl_config_prompt_file(&config, err) : NULL;
    if (!config.templates_text || (held && strcmp(ui_prompts_digest(held).hex, digest.hex) == 0)) {
        prompts->on_disk = digest;
        hold(recipe, file);
    }
    fl_prompt_file_free(held);
    fl_prompt_file_free(file);
    return true;
}

static size_t place_among_chosen(const ui_prompts *prompts, const char *name)
{
    for (size_t i = 0; i < prompts->chosen.count; i++)
        if (strcmp(prompts->chosen.items[i], name) == 0)
            return i;
    return FL_NONE;
}

static char *take_name(ui_template_names *names, size_t index)
{
    char *name = names->items[index];
    names->items[index] = names->items[--names->count];
    return name;
}

static void sort_choice(ui_prompts *prompts, fl_prompt_file *file)
{
    while (prompts->chosen.count > 0) {
        char *name = take_name(&prompts->chosen, 0);
        FL_PUSH(prompts->absent, name);
    }
    for (size_t i = prompts->absent.count; i-- > 0;) {
        if (fl_prompt_file_index(file, prompts->absent.items[i]) == FL_NONE)
            continue;
        char *name = take_name(&prompts->absent, i);
        if (place_among_chosen(prompts, name) == FL_NONE)
            FL_PUSH(prompts->chosen, name);
        else
            free(name);
    }
}

/* Returns the template to open. */
static size_t take_choice(ui_prompts *prompts, const fl_template_config *config,
                          fl_prompt_file *file, size_t open)
{
    if (config->all_templates || config->template.count > 1)
        forget_choice(prompts);
    for (size_t i = 0; config->all_templates && i < fl_prompt_file_count(file); i++)
        FL_PUSH(prompts->chosen, fl_strdup(fl_prompt_file_get(file, i, "name")));
    for (size_t i = 0;
         !config->all_templates && config->template.count > 1 && i < config->template.count; i++)
        FL_PUSH(prompts->chosen, fl_strdup(config->template.items[i].value));
    return config->template.count == 0 && open == FL_NONE && fl_prompt_file_count(file) > 0 ? 0
                                                                                            : open;
}

static bool open_one(ui_prompts *prompts, fl_recipe **recipe, fl_error *err)
{
    size_t open;
    fl_template_config config = FL_CONFIG(*recipe, template);
    fl_prompt_file *file = ui_prompts_file(*recipe, &open, err);
    if (!file)
        return false;
    prompts->are_unsaved =
        fl_prompt_file_count(file) > 0 && !is_on_disk(prompts, ui_prompts_digest(file));
    open = take_choice(prompts, &config, file, open);
    sort_choice(prompts, file);
    if (open != FL_NONE &&
        (!config.template_text || config.all_templates || config.template.count > 1)) {
        if (config.choices)
            set_if_other(file, open, "answer_choices", config.choices);
        ui_prompts_put(recipe, file, open);
    }
    fl_prompt_file_free(file);
    return true;
}

bool ui_prompts_follow(ui_prompts *prompts, fl_recipe **recipe, fl_error *err)
{
    if (*recipe == prompts->followed)
        return true;
    prompts->are_unsaved = false;
    bool ok = fl_template_mode_of(*recipe) != FL_PROMPTSOURCE ||
              (load(prompts, recipe, err) && open_one(prompts, recipe, err));
    fl_recipe_unref(prompts->followed);
    prompts->followed = fl_recipe_ref(*recipe);
    return ok;
}

bool ui_prompts_is_chosen(const ui_prompts *prompts, const fl_recipe *recipe, const char *name)
{
    return prompts->chosen.count > 0
               ? place_among_chosen(prompts, name) != FL_NONE
               : fl_str_is(fl_cstr(name), fl_recipe_get(recipe, FL_OPT(template, template)));
}

void ui_prompts_rename(ui_prompts *prompts, const char *name, const char *new_name)
{
    if (place_among_chosen(prompts, name) != FL_NONE)
        FL_PUSH(prompts->absent, fl_strdup(new_name));
}

void ui_prompts_choose(ui_prompts *prompts, const fl_recipe *recipe, const char *name, bool chosen)
{
    const char *open = fl_recipe_get(recipe, FL_OPT(template, template));
    if (prompts->chosen.count == 0 && open)
        FL_PUSH(prompts->chosen, fl_strdup(open));
    size_t at = place_among_chosen(prompts, name);
    if (!chosen && at != FL_NONE)
        free(take_name(&prompts->chosen, at));
    else if (chosen && at == FL_NONE)
        FL_PUSH(prompts->chosen, fl_strdup(name));
    if (prompts->chosen.count == 1 && open && place_among_chosen(prompts, open) != FL_NONE)
        forget_choice(prompts);
}

void ui_prompts_apply(const ui_prompts *prompts, bool keeps_all, fl_recipe **recipe)
{
    size_t open, chosen = 0;
    fl_error ignored; /* the stage says it again */
    fl_prompt_file *file = fl_recipe_get(*recipe, FL_OPT(template, templates_text))
                               ? ui_prompts_file(*recipe, &open, &ignored)
                               : NULL;
    if (!file)
        return;
    for (size_t i = 0; i < fl_prompt_file_count(file); i++) {
        const char *name = fl_prompt_file_get(file, i, "name");
        if (place_among_chosen(prompts, name) == FL_NONE)
            continue;
        if (chosen++ == 0)
            close_template(recipe);
        ui_recipe_put(recipe, FL_OPT(template, template), name);
    }
    bool is_needed =
        !fl_recipe_get(*recipe, FL_OPT(template, template_text)) ||
        (keeps_all && (fl_prompt_file_count(file) > 1 || ui_prompts_hide_edits(prompts, *recipe)));
    if (is_needed && !is_on_disk(prompts, ui_prompts_digest(file)))
        hold(recipe, file);
    else
        fl_recipe_unset(recipe, FL_OPT(template, templates_text));
    fl_prompt_file_free(file);
}
