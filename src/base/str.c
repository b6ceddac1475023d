#include "base/str.h"

#include <strings.h>

#include "base/alloc.h"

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
    /* For short needles, memmem's set-up costs more than its search saves. */
    if (needle.len <= 3) {
        const char *end = text.ptr + text.len - needle.len + 1;
        for (const char *at = text.ptr + from; (at = memchr(at, needle.ptr[0], (size_t)(end - at)));
             at++)
            if (memcmp(at, needle.ptr, needle.len) == 0)
                return (size_t)(at - text.ptr);
        return FL_NONE;
    }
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
