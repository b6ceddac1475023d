/* The options that say what the source is and how it is read. */
#ifndef FL_STAGE_SOURCE_SOURCE_H
#define FL_STAGE_SOURCE_SOURCE_H

#include "formats/read_options.h"
#include "recipe/recipe.h"

extern const fl_option_group fl_source_options;

/* The result borrows from the recipe and from `arena`. */
fl_read_options fl_recipe_read_options(const fl_recipe *recipe, fl_arena *arena);

#endif
