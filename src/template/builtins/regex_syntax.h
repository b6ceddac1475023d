/* Python's regular expressions, rewritten for Oniguruma. The two differ in what \w, \s, \b, $ and
 * ignoring case mean, so the rewritten pattern spells all of those out. */
#ifndef FL_TEMPLATE_BUILTINS_REGEX_SYNTAX_H
#define FL_TEMPLATE_BUILTINS_REGEX_SYNTAX_H

#include "base/error.h"
#include "base/tables/intern.h"

/* Zero is empty. */
typedef struct {
    fl_buf source;          /* in Oniguruma's own syntax, with every group numbered */
    fl_intern names;        /* of the named groups */
    FL_VEC(size_t) numbers; /* by name */
    size_t group_count;
} j_pattern;

/* Free the pattern after a failure too. */
FL_MUST_USE bool j_pattern_translate(fl_str python, j_pattern *out, fl_error *err);
/* The group that a name or a number stands for, or FL_NONE. */
size_t j_pattern_group(const j_pattern *pattern, fl_str name);
void j_pattern_free(j_pattern *pattern);

/* Reads what follows a backslash, in a pattern or a replacement: \n and its like, or a character in
 * octal. False for any other escape, which is then left in `*rest`. */
bool j_take_character_escape(fl_str *rest, bool is_always_octal, uint32_t *code);
/* Reads the one or two digits that name a group after a backslash. */
size_t j_take_group_number(fl_str *rest);

#endif
