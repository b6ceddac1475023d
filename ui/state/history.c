#include "ui/state/history.h"

#include <stdlib.h>

#include "ui/state/recipes.h"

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

void ui_history_begin_saving(ui_history *history)
{
    history->saving = fl_recipe_ref(ui_history_recipe(history));
}

void ui_history_end_saving(ui_history *history, bool ok)
{
    fl_recipe_unref(ok ? history->saved : history->saving);
    history->saved = ok ? history->saving : history->saved;
    history->saving = NULL;
}

void ui_history_amend(ui_history *history, fl_recipe *recipe)
{
    bool was_saved = fl_recipe_equal(history->saved, ui_history_recipe(history));
    fl_recipe_unref(history->recipes.items[history->current]);
    history->recipes.items[history->current] = recipe;
    if (was_saved)
        ui_history_mark_saved(history);
}

void ui_history_mark_group_saved(ui_history *history, const fl_recipe *saved,
                                 const fl_option_group *group)
{
    ui_recipe_take_group(&history->saved, saved, group);
}

void ui_history_free(ui_history *history)
{
    for (size_t i = 0; i < history->recipes.count; i++)
        fl_recipe_unref(history->recipes.items[i]);
    free(history->recipes.items);
    fl_recipe_unref(history->saved);
    fl_recipe_unref(history->saving);
    *history = (ui_history){0};
}
