/* Recipes as calls of the Python package in src/cli/python. */
#ifndef FL_EXPORT_PYTHON_H
#define FL_EXPORT_PYTHON_H

#include "recipe/recipe.h"

/* Appends code that puts the rows which the recipe exports in `data`, and writes none. */
void fl_recipe_python(const fl_recipe *recipe, fl_buf *out);

#endif
