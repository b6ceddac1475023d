/* The command line, read into a recipe and the few options that are no part of one. */
#ifndef FL_CLI_ARGUMENTS_H
#define FL_CLI_ARGUMENTS_H

#include "base/alloc.h"
#include "base/arena.h"
#include "recipe/recipe.h"

/* The options that say how to run, not what to make. */
typedef struct {
    bool json, rows_only, files, words;
    const char *crosstab;
    const char *label;
    fl_settings against, against_field, against_split;
    fl_count ngram;
    bool strict;
    uint64_t shards;
    bool rounds;
    fl_count shard;
    const char *share;
    bool new_output;
    bool clear;
    uint64_t threads;
    const char *memory, *arguments;
    const char *save_recipe, *save_on_quit, *save_tokenizer, *save_encoder;
    bool force, allow_commands, quiet, help, version;
} fl_flags;

typedef struct {
    fl_recipe *recipe;
    fl_recipe *flags;         /* of fl_flag_catalog */
    fl_flags given;           /* those, from which it borrows */
    const char *from_file;    /* the operand that the recipe was loaded from, or NULL */
    bool is_edited;           /* more than that went into the recipe */
    FL_VEC(fl_setting) typed; /* in the order typed, without the operands */
    fl_arena arena;           /* holds the words of --arguments */
} fl_arguments;

/* The groups of fl_flags. */
const fl_option_group *fl_flag_catalog(size_t index);

/* What a command's operands are. */
typedef enum {
    FL_SOURCE_FILES,      /* the source's; the first may be a recipe, by its extension */
    FL_ONE_RECIPE,        /* the same, but the first is a recipe whatever its name */
    FL_RECIPE_OR_DATASET, /* that, unless its name or its folder shows that it is a dataset */
    FL_SEVERAL_INPUTS,    /* datasets or recipes, which the command finds as the source's files */
    FL_MIXED_INPUTS,      /* the same, as the sources of a mixture */
} fl_operands;

/* Free the arguments after a failure too. */
FL_MUST_USE bool fl_arguments_read(int count, char *const *words, fl_operands operands,
                                   fl_arguments *out, fl_error *err);
void fl_arguments_free(fl_arguments *arguments);

#endif
