/* Borrowed, length-counted text. It may hold NUL and need not end with one. */
#ifndef FL_BASE_STR_H
#define FL_BASE_STR_H

#include <endian.h>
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

/* Compares four to eight bytes as two words that overlap. */
static inline bool fl_ends_eq(const char *a, const char *b, size_t len)
{
    uint32_t words[4];
    memcpy(&words[0], a, 4);
    memcpy(&words[1], b, 4);
    memcpy(&words[2], a + len - 4, 4);
    memcpy(&words[3], b + len - 4, 4);
    return ((words[0] ^ words[1]) | (words[2] ^ words[3])) == 0;
}

/* Most texts that are compared are short names, for which a call costs more than the work. */
static inline bool fl_str_eq(fl_str a, fl_str b)
{
    if (a.len != b.len || a.ptr == b.ptr || a.len == 0)
        return a.len == b.len;
    if (a.len < 4)
        return (a.ptr[0] == b.ptr[0]) & (a.ptr[a.len / 2] == b.ptr[a.len / 2]) &
               (a.ptr[a.len - 1] == b.ptr[a.len - 1]);
    return a.len <= 8 ? fl_ends_eq(a.ptr, b.ptr, a.len) : memcmp(a.ptr, b.ptr, a.len) == 0;
}

/* Up to eight bytes as a little-endian number. */
static inline uint64_t fl_str_word(fl_str text)
{
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    uint32_t first, last;
    if (text.len < sizeof first)
        return text.len ? bytes[0] | (uint64_t)bytes[text.len / 2] << text.len / 2 * 8 |
                              (uint64_t)bytes[text.len - 1] << (text.len - 1) * 8
                        : 0;
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + text.len - sizeof last, sizeof last);
    return le32toh(first) | (uint64_t)le32toh(last) << (text.len - sizeof last) * 8;
}

static inline bool fl_str_is(fl_str text, const char *other)
{
    return fl_str_eq(text, fl_cstr(other));
}

static inline fl_str fl_str_slice(fl_str text, size_t start, size_t end)
{
    return (fl_str){text.ptr + start, end - start};
}

static inline fl_str fl_str_from(fl_str text, size_t start)
{
    return fl_str_slice(text, start, text.len);
}

/* These three know ASCII alone, in any locale. */
static inline bool fl_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool fl_is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool fl_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* The digit's value, or -1. */
static inline int fl_hex_digit(char c)
{
    return fl_is_digit(c)                           ? c - '0'
           : (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10
                                                    : -1;
}

/* Takes a LEB128 number off `*bytes`; false if it is cut or too long. */
static inline bool fl_str_take_varint(fl_str *bytes, uint64_t *out)
{
    *out = 0;
    for (size_t i = 0; i < FL_MIN(bytes->len, 10); i++) {
        *out |= (uint64_t)(bytes->ptr[i] & 0x7F) << (7 * i);
        if (!(bytes->ptr[i] & 0x80)) {
            *bytes = fl_str_from(*bytes, i + 1);
            return true;
        }
    }
    return false;
}

/* Byte order, which for UTF-8 is code point order. */
int fl_str_compare(fl_str a, fl_str b);
bool fl_str_starts(fl_str text, fl_str prefix);
bool fl_str_ends(fl_str text, fl_str suffix);
/* Ignores the case of ASCII letters. */
bool fl_str_is_nocase(fl_str text, const char *other);
/* The byte offset of the first `needle` at or after `from`, or FL_NONE. */
size_t fl_str_find(fl_str text, fl_str needle, size_t from);
/* The place of `word`, in any letter case, among `words` that spaces separate; or FL_NONE. */
size_t fl_str_word_index(const char *words, fl_str word);
/* Removes ASCII white space from both ends. */
fl_str fl_str_trim(fl_str text);
/* Takes the next piece off `*rest`; false when none is left. "a," has the pieces "a" and "". */
bool fl_str_next(fl_str *rest, char separator, fl_str *piece);
/* A NUL-terminated copy that the caller frees. */
FL_RETURNS_NONNULL char *fl_str_dup(fl_str text);

#endif
