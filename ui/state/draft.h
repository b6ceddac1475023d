/* Unsaved work, kept under $XDG_STATE_HOME so that it outlasts a crash or a dropped connection.
 * A draft is a recipe, and belongs to its source. */
#ifndef UI_STATE_DRAFT_H
#define UI_STATE_DRAFT_H

#include "recipe/recipe.h"

/* NULL if there is none for this recipe's source. */
fl_recipe *ui_draft_load(const fl_recipe *recipe);
FL_MUST_USE bool ui_draft_save(const fl_recipe *recipe, fl_error *err);
void ui_draft_remove(const fl_recipe *recipe);

#endif
