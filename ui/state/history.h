/* The recipe, and those that undo and redo bring back. */
#ifndef UI_STATE_HISTORY_H
#define UI_STATE_HISTORY_H

#include "base/alloc.h"
#include "recipe/recipe.h"

typedef struct {
    FL_VEC(fl_recipe *) recipes;
    size_t current;
    fl_recipe *saved;  /* as it was opened, saved or exported */
    fl_recipe *saving; /* that is being written, or NULL */
    const void *owner; /* of the last edit, if more may join it */
} ui_history;

/* Forgets any earlier history. */
void ui_history_start(ui_history *history, const fl_recipe *recipe);
const fl_recipe *ui_history_recipe(const ui_history *history);
/* Takes over the recipe. Edits in a row by one `owner`, unless that is NULL, are undone as one. */
void ui_history_push(ui_history *history, fl_recipe *recipe, const void *owner);
/* False if there is nothing to undo, or to redo. */
bool ui_history_step(ui_history *history, bool forwards);
/* Takes over a recipe that says the same as the present one, in its place. */
void ui_history_amend(ui_history *history, fl_recipe *recipe);
void ui_history_mark_saved(ui_history *history);
/* The same in two steps, between which the recipe may change. */
void ui_history_begin_saving(ui_history *history);
void ui_history_end_saving(ui_history *history, bool ok);
/* For one group of options, which has a file of its own. */
void ui_history_mark_group_saved(ui_history *history, const fl_recipe *saved,
                                 const fl_option_group *group);

void ui_history_free(ui_history *history);

#endif
