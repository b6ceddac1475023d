/* Option tables. One table drives the flags, the recipe file, --help and the forms. */
#ifndef FL_RECIPE_OPTION_H
#define FL_RECIPE_OPTION_H

#include "base/error.h"
#include "base/str.h"

typedef enum {
    FL_OPTION_FLAG, /* takes no value; stored as "true" */
    FL_OPTION_TEXT,
    FL_OPTION_COUNT,  /* a whole number from 0 */
    FL_OPTION_INT,    /* a whole number with a sign */
    FL_OPTION_CHOICE, /* one of the words in `value`, which "|" separates; in any letter case */
    FL_OPTION_PATH,   /* saved relative to the recipe's file */
    FL_OPTION_PLACE,  /* a path if such a file exists, else a name such as a model's */
} fl_option_kind;

typedef struct {
    const char *name; /* the flag without its dashes; unique in the program */
    fl_option_kind kind;
    const char *value; /* what --help calls the value: "FIELD", "left|right" */
    const char *help;
    const char *alias;    /* another spelling, with its dashes: "-o" */
    const char *outdates; /* options, such as a saved hash, that a new value makes stale */
    bool repeats;         /* each use adds a value; otherwise the last one wins */
    bool modifies;        /* in a step's group: adds to the step before it and starts none */
} fl_option;

typedef struct {
    const char *name;  /* the key in a recipe file */
    const char *title; /* the heading in --help */
    const fl_option *options;
    size_t count;
    bool is_step; /* may occur many times, in the order typed; other groups occur once */
} fl_option_group;

/* Checks a value as it was typed. Returns its stored form, which borrows from `value` or from
 * the table, or fails with FL_BAD_USAGE. */
FL_MUST_USE bool fl_option_check(const fl_option *option, fl_str value, fl_str *stored,
                                 fl_error *err);

#endif
