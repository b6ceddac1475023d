/* The command line. */
#ifndef FL_CLI_CLI_H
#define FL_CLI_CLI_H

#include "inspect/diff/versions.h"

/* Opens the screens on a recipe, which may have no source. Either path may be NULL. With a
 * comparison they start on its differences, and the recipe is its newer side. */
typedef bool fl_screens(const fl_recipe *recipe, const char *recipe_path, const char *save_on_quit,
                        const fl_comparison *comparison, unsigned threads, fl_error *err);

/* Returns the exit status. */
int fl_cli_main(int count, char *const *words, fl_screens *screens);

#endif
