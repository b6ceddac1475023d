#include "ui/state/history.h"

#include <stdlib.h>

#include "ui/state/recipes.h"

static void forget_from(ui_history *history, size_t first)
{
    while (history->moments.count > first) {
        ui_moment *last = &history->moments.items[--history->moments.count];
        fl_recipe_unref(last->recipe);
        ui_result_unref(last->edit);
    }
}

void ui_history_start(ui_history *history, const fl_recipe *recipe)
{
    fl_recipe *first = fl_recipe_ref(recipe);
    ui_history_free(history);
    FL_PUSH(history->moments, (ui_moment){first, NULL});
    ui_history_mark_saved(history);
}

const fl_recipe *ui_history_recipe(const ui_history *history)
{
    return history->moments.items[history->current].recipe;
}

void ui_history_push(ui_history *history, fl_recipe *recipe, const void *owner)
{
    if (fl_recipe_equal(recipe, ui_history_recipe(history))) {
        fl_recipe_unref(recipe);
        return;
    }
    history->current += !owner || owner != history->owner;
    forget_from(history, history->current);
    FL_PUSH(history->moments, (ui_moment){recipe, NULL});
    history->owner = owner;
}

void ui_history_push_edit(ui_history *history, const ui_edit_result *edit)
{
    ui_moment next = {fl_recipe_ref(ui_history_recipe(history)), ui_result_ref(edit)};
    forget_from(history, ++history->current);
    FL_PUSH(history->moments, next);
    history->owner = NULL;
}

const ui_edit_result *ui_history_edit_ahead(const ui_history *history, bool forwards)
{
    size_t at = history->current + forwards;
    return at < history->moments.count ? history->moments.items[at].edit : NULL;
}

void ui_history_put(ui_history *history, const fl_option *option, const char *value)
{
    for (size_t i = 0; i < history->moments.count; i++)
        ui_recipe_put(&history->moments.items[i].recipe, option, value);
    ui_recipe_put(&history->saved, option, value);
}

bool ui_history_step(ui_history *history, bool forwards)
{
    size_t next = forwards ? history->current + 1 : history->current - 1;
    history->owner = NULL;
    history->current = next < history->moments.count ? next : history->current;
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
    fl_recipe_unref(history->moments.items[history->current].recipe);
    history->moments.items[history->current].recipe = recipe;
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
    forget_from(history, 0);
    free(history->moments.items);
    fl_recipe_unref(history->saved);
    fl_recipe_unref(history->saving);
    *history = (ui_history){0};
}
