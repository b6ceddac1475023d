/* Recipes as command lines. */
#ifndef FL_RECIPE_SHELL_H
#define FL_RECIPE_SHELL_H

#include "base/alloc.h"
#include "recipe/recipe.h"

typedef FL_VEC(const fl_section *) fl_typed_sections;

/* The sections that are on, in an order in which their flags read back as this recipe. The caller
 * frees `items`. */
fl_typed_sections fl_sections_as_typed(const fl_recipe *recipe);

#endif
