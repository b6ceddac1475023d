/* Edits of a recipe that cannot fail, and the part of one that a task needs. A task starts again
 * when its recipe changes, so it is given no more than it reads. */
#ifndef UI_STATE_RECIPES_H
#define UI_STATE_RECIPES_H

#include "recipe/recipe.h"

/* A new recipe with what decides the rows after the steps, and those other groups: "split". */
FL_RETURNS_NONNULL fl_recipe *ui_recipe_with(const fl_recipe *recipe, const char *groups);
/* Replaces a group's options with those of another recipe. */
void ui_recipe_take_group(fl_recipe **to, const fl_recipe *from, const char *group);
/* For a value that the option is known to take. NULL or "" unsets it, and "true" sets a flag. */
void ui_recipe_put(fl_recipe **recipe, const char *option, const char *value);
/* The source's name without its extensions. The caller frees it. */
FL_RETURNS_NONNULL char *ui_source_stem(const fl_recipe *recipe);

#endif
