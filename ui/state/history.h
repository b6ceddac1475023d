/* The recipe, and all that undo and redo bring back: other recipes, and edits of the patch. */
#ifndef UI_STATE_HISTORY_H
#define UI_STATE_HISTORY_H

#include "base/alloc.h"
#include "ui/state/editing/edit_queries.h"

typedef struct {
    fl_recipe *recipe;
    const ui_edit_result *edit; /* that led here, or NULL */
} ui_moment;

typedef struct {
    FL_VEC(ui_moment) moments;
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
/* Takes a reference. */
void ui_history_push_edit(ui_history *history, const ui_edit_result *edit);
/* The edit that must be made, or undone, before the next step that way; or NULL. */
const ui_edit_result *ui_history_edit_ahead(const ui_history *history, bool forwards);
/* Sets an option in every recipe, so that undo does not take it away. NULL unsets it. */
void ui_history_put(ui_history *history, const fl_option *option, const char *value);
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
