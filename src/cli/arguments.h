/* The command line, read into a recipe and the few options that are no part of one. */
#ifndef FL_CLI_ARGUMENTS_H
#define FL_CLI_ARGUMENTS_H

#include "recipe/recipe.h"

typedef struct {
    fl_recipe *recipe;
    fl_recipe *flags;      /* of fl_flag_catalog */
    const char *from_file; /* the operand that the recipe was loaded from, or NULL */
    bool is_edited;        /* more than that went into the recipe */
} fl_arguments;

/* The options that say how to run, not what to make. */
const fl_option_group *fl_flag_catalog(size_t index);

/* With `takes_recipe` the first operand is a recipe whatever its name; else only by its
 * extension. Free the arguments after a failure too. */
FL_MUST_USE bool fl_arguments_read(int count, char *const *words, bool takes_recipe,
                                   fl_arguments *out, fl_error *err);
void fl_arguments_free(fl_arguments *arguments);

#endif
