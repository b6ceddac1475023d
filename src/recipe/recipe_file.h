/* Recipes as JSON files. Paths are stored relative to the file, so a folder can move whole. */
#ifndef FL_RECIPE_RECIPE_FILE_H
#define FL_RECIPE_RECIPE_FILE_H

#include "recipe/recipe.h"

#define FL_RECIPE_VERSION 2
#define FL_RECIPE_EXTENSION ".fieldlens"

/* The oldest version that can say what the recipe does: 2 if it has other inputs, else 1. Its
 * manifest and its plan have the same. */
int fl_recipe_version(const fl_recipe *recipe);
/* Appends the text of a recipe file that will stand in `folder`. */
void fl_recipe_write(const fl_recipe *recipe, const char *folder, fl_buf *out);
/* A newer version, or an option that the catalog lacks, is refused by name. */
fl_recipe *fl_recipe_load(const char *path, fl_catalog *catalog, fl_error *err);

/* Whether another input at this path is a recipe, and not a dataset. */
bool fl_names_recipe(const char *path);
/* A recipe that just reads a dataset: the catalog's first option is set to `path`. */
FL_RETURNS_NONNULL fl_recipe *fl_recipe_of_dataset(const char *path, fl_catalog *catalog);
/* The recipe at `path`, without its output's name; or one that just reads the dataset there. */
fl_recipe *fl_recipe_of_input(const char *path, fl_catalog *catalog, fl_error *err);

#endif
