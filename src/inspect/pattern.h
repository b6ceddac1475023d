/* What a user looks for: plain text, or one of Python's regular expressions. Either ignores case
 * unless it has a capital. */
#ifndef FL_INSPECT_PATTERN_H
#define FL_INSPECT_PATTERN_H

#include "base/buf.h"
#include "base/error.h"
#include "value/value.h"

typedef enum {
    FL_ONLY_TEXT,    /* it has no operator, or is no valid expression */
    FL_LIKELY_TEXT,  /* [CLS], $8.12, a|b: an expression only if no row has it as text */
    FL_LIKELY_REGEX, /* \d+, ^the, a.*b */
} fl_pattern_kind;

/* `why_not` gains the fault of a text that has operators and is no expression. It may be NULL. */
fl_pattern_kind fl_pattern_kind_of(fl_str text, fl_error *why_not);

typedef struct {
    const char *text;
    bool is_regex; /* it then still matches its own text too, as C:\data does */
} fl_sought;

/* Appends the expression for `is search` that matches the same. */
void fl_sought_regex(fl_sought sought, fl_buf *out);
/* Undoes that. Gives the regex itself if it is of another form. */
fl_sought fl_sought_of_regex(fl_str regex, fl_arena *arena);

/* For one thread at a time. */
typedef struct fl_pattern fl_pattern;

typedef struct {
    size_t start, end;
} fl_hit;

FL_RETURNS_NONNULL fl_pattern *fl_pattern_new(fl_sought sought);
/* Accepts NULL. */
void fl_pattern_free(fl_pattern *pattern);

/* The first match from byte `from` on. It may be empty. */
bool fl_pattern_find(fl_pattern *pattern, fl_str text, size_t from, fl_hit *out);
/* The first text, number or truth value within `value` that has a match, or NULL. `path` gains the
 * way to it, unless it is NULL. */
const fl_value *fl_pattern_find_within(fl_pattern *pattern, const fl_value *value, fl_buf *path);

/* For a thread that must not wait: it reads only so many more bytes (16 times as many for plain
 * text), and soon gives up. */
void fl_pattern_hurry(fl_pattern *pattern, size_t bytes);
/* Fails if it has given up since the last call. Until then it finds nothing. */
bool fl_pattern_check(fl_pattern *pattern, fl_error *err);

/* The offset of `needle`, or FL_NONE. One without capitals ignores the case of ASCII letters. */
size_t fl_smart_find(fl_str text, fl_str needle);

#endif
