/* Borrowed, length-counted text. It may hold NUL and need not end with one. */
#ifndef FL_BASE_STR_H
#define FL_BASE_STR_H

#include <string.h>

#include "base/common.h"

typedef struct {
    const char *ptr;
    size_t len;
} fl_str;

#define FL_STR(literal) ((fl_str){"" literal, sizeof(literal) - 1})

/* The arguments for "%.*s". */
#define FL_STR_ARG(text) (int)(text).len, (text).ptr

/* NULL gives the empty text. */
static inline fl_str fl_cstr(const char *text)
{
    return text ? (fl_str){text, strlen(text)} : FL_STR("");
}

static inline bool fl_str_eq(fl_str a, fl_str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool fl_str_is(fl_str text, const char *other)
{
    return fl_str_eq(text, fl_cstr(other));
}

static inline fl_str fl_str_slice(fl_str text, size_t start, size_t end)
{
    return (fl_str){text.ptr + start, end - start};
}

/* Byte order, which for UTF-8 is code point order. */
int fl_str_compare(fl_str a, fl_str b);
bool fl_str_starts(fl_str text, fl_str prefix);
bool fl_str_ends(fl_str text, fl_str suffix);
/* Ignores the case of ASCII letters. */
bool fl_str_is_nocase(fl_str text, const char *other);
/* The byte offset of the first `needle` at or after `from`, or FL_NONE. */
size_t fl_str_find(fl_str text, fl_str needle, size_t from);
/* Removes ASCII white space from both ends. */
fl_str fl_str_trim(fl_str text);
/* Takes the next piece off `*rest`; false when none is left. "a," has the pieces "a" and "". */
bool fl_str_next(fl_str *rest, char separator, fl_str *piece);
/* A NUL-terminated copy that the caller frees. */
FL_RETURNS_NONNULL char *fl_str_dup(fl_str text);

#endif
