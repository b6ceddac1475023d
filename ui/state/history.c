#include "ui/state/history.h"

#include <stdlib.h>

#include "pipeline/catalog.h"

void ui_history_start(ui_history *history, const fl_recipe *recipe)
{
    fl_recipe *first = fl_recipe_ref(recipe);
    ui_history_free(history);
    FL_PUSH(history->recipes, first);
    ui_history_mark_saved(history);
}

const fl_recipe *ui_history_recipe(const ui_history *history)
{
    return history->recipes.items[history->current];
}

void ui_history_push(ui_history *history, fl_recipe *recipe, const void *owner)
{
    if (fl_recipe_equal(recipe, ui_history_recipe(history))) {
        fl_recipe_unref(recipe);
        return;
    }
    history->current += !owner || owner != history->owner;
    while (history->recipes.count > history->current)
        fl_recipe_unref(history->recipes.items[--history->recipes.count]);
    FL_PUSH(history->recipes, recipe);
    history->owner = owner;
}

bool ui_history_step(ui_history *history, bool forwards)
{
    size_t next = forwards ? history->current + 1 : history->current - 1;
    history->owner = NULL;
    history->current = next < history->recipes.count ? next : history->current;
    return history->current == next;
}

void ui_history_mark_saved(ui_history *history)
{
    fl_recipe_unref(history->saved);
    history->saved = fl_recipe_ref(ui_history_recipe(history));
}

void ui_history_amend(ui_history *history, fl_recipe *recipe)
{
    bool was_saved = fl_recipe_equal(history->saved, ui_history_recipe(history));
    fl_recipe_unref(history->recipes.items[history->current]);
    history->recipes.items[history->current] = recipe;
    if (was_saved)
        ui_history_mark_saved(history);
}

void ui_history_mark_group_saved(ui_history *history, const char *group)
{
    ui_recipe_take_group(&history->saved, ui_history_recipe(history), group);
}

void ui_recipe_take_group(fl_recipe **to, const fl_recipe *from, const char *group)
{
    const fl_section *section = fl_recipe_section(from, group);
    fl_recipe_clear(to, group);
    for (size_t i = 0; section && i < section->count; i++)
        ui_recipe_put(to, section->settings[i].option->name, section->settings[i].value);
}

void ui_history_free(ui_history *history)
{
    for (size_t i = 0; i < history->recipes.count; i++)
        fl_recipe_unref(history->recipes.items[i]);
    free(history->recipes.items);
    fl_recipe_unref(history->saved);
    *history = (ui_history){0};
}

void ui_recipe_put(fl_recipe **recipe, const char *option, const char *value)
{
    fl_error ignored;
    if (!value || !*value || !fl_recipe_set(recipe, option, value, &ignored))
        fl_recipe_unset(recipe, option);
}

fl_recipe *ui_recipe_with(const fl_recipe *recipe, const char *groups)
{
    fl_recipe *kept = fl_recipe_ref(recipe);
    bool is_random = fl_str_word_index(groups, FL_STR("split")) != FL_NONE ||
                     fl_str_word_index(groups, FL_STR("template")) != FL_NONE;
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_step(recipe, i)); i++)
        is_random |= fl_stage_of(section->group)->is_random &&
                     fl_stage_of(section->group)->is_random(section);
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++) {
        fl_str name = fl_cstr(section->group->name);
        if (!section->group->is_step &&
            fl_str_word_index(is_random ? "source task seed" : "source task", name) == FL_NONE &&
            fl_str_word_index(groups, name) == FL_NONE)
            fl_recipe_clear(&kept, name.ptr);
    }
    if (is_random && fl_recipe_get(recipe, "like"))
        ui_recipe_put(&kept, "like", fl_recipe_get(recipe, "like"));
    return kept;
}
