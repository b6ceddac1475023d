/* Edits of a recipe that cannot fail. */
#ifndef UI_STATE_RECIPES_H
#define UI_STATE_RECIPES_H

#include "pipeline/catalog.h"

/* Replaces a group's options with those of another recipe. */
void ui_recipe_take_group(fl_recipe **to, const fl_recipe *from, const fl_option_group *group);
/* For a value that the option is known to take. NULL or "" unsets it, and "true" sets a flag. */
void ui_recipe_put(fl_recipe **recipe, const fl_option *option, const char *value);
/* The source's name without its extensions. The caller frees it. */
FL_RETURNS_NONNULL char *ui_source_stem(const fl_recipe *recipe);

#endif
