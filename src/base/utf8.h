/* UTF-8. Text inside the engine is valid, because readers check it on the way in. */
#ifndef FL_BASE_UTF8_H
#define FL_BASE_UTF8_H

#include "base/buf.h"

#define FL_REPLACEMENT 0xFFFDU
/* Eight bytes are ASCII if they have none of these. */
#define FL_HIGH_BITS 0x8080808080808080U

/* The message for a byte of a data file that is not UTF-8. */
#define FL_NOT_UTF8                                                                     \
    "byte 0x%02X is not UTF-8 text; name the file's encoding with --encoding, such as " \
    "windows-1252 or utf-16"

static inline fl_str fl_without_bom(fl_str text)
{
    return fl_str_from(text, fl_str_starts(text, FL_STR("\xEF\xBB\xBF")) ? 3 : 0);
}

/* The line, from 1, that holds byte `offset`. */
static inline size_t fl_line_at(fl_str text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < FL_MIN(offset, text.len); i++)
        line += text.ptr[i] == '\n';
    return line;
}

/* The length of the longest valid prefix: text.len if all of it is valid. */
size_t fl_utf8_valid_prefix(fl_str text);
bool fl_is_ascii(fl_str text);

static inline bool fl_utf8_valid(fl_str text)
{
    return fl_utf8_valid_prefix(text) == text.len;
}

static inline bool fl_utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

uint32_t fl_utf8_next_wide(fl_str text, size_t *at);

/* Decodes the code point at `*at` and steps past it. An invalid byte gives FL_REPLACEMENT. */
static inline uint32_t fl_utf8_next(fl_str text, size_t *at)
{
    unsigned char first = (unsigned char)text.ptr[*at];
    if (first >= 0x80)
        return fl_utf8_next_wide(text, at);
    ++*at;
    return first;
}

/* The offset of the code point that ends at `at`, which is above 0. */
size_t fl_utf8_previous(fl_str text, size_t at);
/* The number of code points. */
size_t fl_utf8_length(fl_str text);
/* The byte offset of code point `index`, or text.len if there are not that many. */
size_t fl_utf8_offset(fl_str text, size_t index);
/* Writes up to 4 bytes and returns how many. */
size_t fl_utf8_encode(uint32_t code, char *out);
void fl_buf_code_point(fl_buf *buf, uint32_t code);

/* Appends `text` with control characters, direction overrides and invalid bytes spelt out
 * (\n, \x1b, \u202e), so that it cannot drive a terminal. */
void fl_buf_printable(fl_buf *buf, fl_str text);

#endif
