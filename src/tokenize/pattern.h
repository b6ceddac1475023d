/* What a Split or a Replace looks for: a string, a kind of character, or a regular expression. */
#ifndef FL_TOKENIZE_PATTERN_H
#define FL_TOKENIZE_PATTERN_H

#include <oniguruma.h>

#include "base/error.h"
#include "base/str.h"

typedef struct tk_pattern tk_pattern;

struct tk_pattern {
    /* The first match at or after `from`; false if there is none. It may be empty. */
    bool (*find)(const tk_pattern *self, fl_str text, size_t from, size_t *start, size_t *end);
    fl_str literal;
    bool (*holds)(uint32_t code);
    regex_t *regex;
    bool asks_for_classes; /* its matches may depend on the version of Unicode */
};

tk_pattern tk_literal(fl_str literal);
/* Matches one character at a time. */
tk_pattern tk_character(bool (*holds)(uint32_t code));
FL_MUST_USE bool tk_regex(fl_str source, tk_pattern *out, fl_error *err);
/* Where to look for the next match, after this one. It is past the text if there can be none. */
size_t tk_after_match(fl_str text, size_t start, size_t end);
void tk_pattern_free(tk_pattern *pattern);

#endif
