/* The datasets of --against, each with its own options. */
#ifndef FL_CLI_AGAINST_H
#define FL_CLI_AGAINST_H

#include "cli/arguments.h"

typedef struct {
    const char *path;
    const char *fields, *split; /* or NULL */
} fl_against;

/* --against itself, or one of those options. */
bool fl_is_against_flag(const fl_option *option);
FL_MUST_USE bool fl_against_at(const fl_flags *flags, size_t index, fl_against *out, fl_error *err);

/* For the screens: moves each into the recipe, as a --decontaminate that is switched off. */
FL_MUST_USE bool fl_take_benchmarks(fl_arguments *arguments, fl_error *err);

#endif
