#include "base/str.h"

#include <strings.h>

#include "base/alloc.h"
#include "base/scan.h"

int fl_str_compare(fl_str a, fl_str b)
{
    size_t shared = FL_MIN(a.len, b.len);
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool fl_str_starts(fl_str text, fl_str prefix)
{
    return text.len >= prefix.len && fl_str_eq((fl_str){text.ptr, prefix.len}, prefix);
}

bool fl_str_ends(fl_str text, fl_str suffix)
{
    return text.len >= suffix.len && fl_str_eq(fl_str_from(text, text.len - suffix.len), suffix);
}

bool fl_str_is_nocase(fl_str text, const char *other)
{
    return text.len == strlen(other) && strncasecmp(text.ptr, other, text.len) == 0;
}

size_t fl_str_find(fl_str text, fl_str needle, size_t from)
{
    if (from > text.len || text.len - from < needle.len)
        return FL_NONE;
    if (needle.len == 0)
        return from;
    if (needle.len == 1) {
        const char *found = memchr(text.ptr + from, needle.ptr[0], text.len - from);
        return found ? (size_t)(found - text.ptr) : FL_NONE;
    }
    /* memmem's set-up costs more than most searches, but it is never quadratic. So it takes over
     * when the needle's ends have matched in vain a few times. */
    enum { MOST_MISSES = 16 };
    size_t last = needle.len - 1, end = text.len - last, misses = 0;
    for (; from < end && misses < MOST_MISSES; from += FL_BLOCK) {
        unsigned places = 0;
        if (end >= FL_BLOCK) {
            size_t base = FL_MIN(from, end - FL_BLOCK);
            places = (fl_block_equal(text.ptr + base, needle.ptr[0]) &
                      fl_block_equal(text.ptr + base + last, needle.ptr[last])) >>
                     (from - base);
        } else {
            for (size_t at = from; at < end; at++)
                places |= (unsigned)(text.ptr[at] == needle.ptr[0]) << (at - from);
        }
        for (; places; places &= places - 1, misses++)
            if (fl_str_eq((fl_str){text.ptr + from + __builtin_ctz(places), needle.len}, needle))
                return from + (size_t)__builtin_ctz(places);
    }
    if (from >= end)
        return FL_NONE;
    const char *found = memmem(text.ptr + from, text.len - from, needle.ptr, needle.len);
    return found ? (size_t)(found - text.ptr) : FL_NONE;
}

size_t fl_str_word_index(const char *words, fl_str word)
{
    fl_str rest = fl_cstr(words), other;
    for (size_t index = 0; fl_str_next(&rest, ' ', &other); index++)
        if (other.len == word.len && strncasecmp(other.ptr, word.ptr, word.len) == 0)
            return index;
    return FL_NONE;
}

fl_str fl_str_trim(fl_str text)
{
    while (text.len > 0 && fl_is_space(text.ptr[0]))
        text = fl_str_from(text, 1);
    while (text.len > 0 && fl_is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

bool fl_str_next(fl_str *rest, char separator, fl_str *piece)
{
    if (!rest->ptr)
        return false;
    const char *end = memchr(rest->ptr, separator, rest->len);
    *piece = (fl_str){rest->ptr, end ? (size_t)(end - rest->ptr) : rest->len};
    *rest = end ? fl_str_from(*rest, piece->len + 1) : (fl_str){0};
    return true;
}

char *fl_str_dup(fl_str text)
{
    char *copy = fl_calloc(text.len + 1, 1);
    return text.len ? memcpy(copy, text.ptr, text.len) : copy;
}
