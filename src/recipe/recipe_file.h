/* Recipes as JSON files. Paths are stored relative to the file, so a folder can move whole. */
#ifndef FL_RECIPE_RECIPE_FILE_H
#define FL_RECIPE_RECIPE_FILE_H

#include "recipe/recipe.h"

#define FL_RECIPE_VERSION 1
#define FL_RECIPE_EXTENSION ".fieldlens"

/* Appends the text of a recipe file that will stand in `folder`. */
void fl_recipe_write(const fl_recipe *recipe, const char *folder, fl_buf *out);
/* A newer version, or an option that the catalog lacks, is refused by name. */
fl_recipe *fl_recipe_load(const char *path, fl_catalog *catalog, fl_error *err);

#endif
