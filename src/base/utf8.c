#include "base/utf8.h"

#include <utf8proc.h>

#include "base/scan.h"
#include "base/utf8_blocks.h"

/* For up to 16 bytes, as pieces that overlap. */
static inline bool is_short_ascii(fl_str text)
{
    if (text.len < 4)
        return text.len == 0 ||
               !((text.ptr[0] | text.ptr[text.len / 2] | text.ptr[text.len - 1]) & 0x80);
    uint32_t all = 0, word;
    for (size_t at = 0; at < FL_BLOCK; at += sizeof word) {
        memcpy(&word, text.ptr + FL_MIN(at, text.len - sizeof word), sizeof word);
        all |= word;
    }
    return !(all & 0x80808080U);
}

/* The last block overlaps the one before it. */
static inline bool is_ascii(fl_str text)
{
    unsigned wide = 0;
    if (text.len < FL_BLOCK)
        return is_short_ascii(text);
    for (size_t at = 0; !wide && at < text.len - FL_BLOCK; at += 2 * FL_BLOCK)
        wide = fl_block_below(text.ptr + at, 0) |
               fl_block_below(text.ptr + FL_MIN(at + FL_BLOCK, text.len - FL_BLOCK), 0);
    return !(wide | fl_block_below(text.ptr + text.len - FL_BLOCK, 0));
}

static size_t skip_ascii(fl_str text, size_t at)
{
    for (; text.len - at >= FL_BLOCK; at += FL_BLOCK) {
        unsigned wide = fl_block_below(text.ptr + at, 0);
        if (wide)
            return at + (size_t)__builtin_ctz(wide);
    }
    while (at < text.len && (unsigned char)text.ptr[at] < 0x80)
        at++;
    return at;
}

/* The length of the character at `at`, or a negative number if it is invalid. */
static utf8proc_ssize_t decode(fl_str text, size_t at, utf8proc_int32_t *code)
{
    return utf8proc_iterate((const utf8proc_uint8_t *)text.ptr + at,
                            (utf8proc_ssize_t)(text.len - at), code);
}

size_t fl_utf8_valid_prefix(fl_str text)
{
    if (is_ascii(text))
        return text.len;
    size_t at = 0;
    for (utf8proc_int32_t code; (at = skip_ascii(text, at)) < text.len;) {
        utf8proc_ssize_t len = decode(text, at, &code);
        if (len < 0)
            break;
        at = fl_utf8_skip_blocks(text, at + (size_t)len);
    }
    return at;
}

bool fl_is_ascii(fl_str text)
{
    return is_ascii(text);
}

uint32_t fl_utf8_next_wide(fl_str text, size_t *at)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t len = decode(text, *at, &code);
    *at += len < 0 ? 1 : (size_t)len;
    return len < 0 ? FL_REPLACEMENT : (uint32_t)code;
}

size_t fl_utf8_previous(fl_str text, size_t at)
{
    do
        at--;
    while (at > 0 && fl_utf8_continues(text.ptr[at]));
    return at;
}

size_t fl_utf8_length(fl_str text)
{
    size_t count = text.len, at = is_ascii(text) ? text.len : 0;
    for (; text.len - at >= FL_BLOCK; at += FL_BLOCK)
        count -= (size_t)__builtin_popcount(fl_block_below(text.ptr + at, (signed char)0xC0));
    for (; at < text.len; at++)
        count -= fl_utf8_continues(text.ptr[at]);
    return count;
}

size_t fl_utf8_offset(fl_str text, size_t index)
{
    size_t at = skip_ascii((fl_str){text.ptr, FL_MIN(index, text.len)}, 0);
    for (index -= at; at < text.len; at++)
        if (!fl_utf8_continues(text.ptr[at]) && index-- == 0)
            break;
    return at;
}

size_t fl_utf8_encode(uint32_t code, char *out)
{
    return (size_t)utf8proc_encode_char((utf8proc_int32_t)code, (utf8proc_uint8_t *)out);
}

void fl_buf_code_point(fl_buf *buf, uint32_t code)
{
    size_t len = fl_utf8_encode(code, fl_buf_reserve(buf, 4));
    buf->len += len;
}

void fl_buf_printable(fl_buf *buf, fl_str text)
{
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        uint32_t code = fl_utf8_next(text, &at);
        if (code == '\n' || code == '\t' || code == '\r')
            fl_buf_printf(buf, "\\%c", code == '\n' ? 'n' : code == '\t' ? 't' : 'r');
        else if (code < 0x20 || code == 0x7F || (code == FL_REPLACEMENT && at == start + 1))
            fl_buf_printf(buf, "\\x%02x", (unsigned char)text.ptr[start]);
        else if ((code >= 0x80 && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
                 (code >= 0x2066 && code <= 0x2069))
            fl_buf_printf(buf, "\\u%04x", code);
        else
            fl_buf_str(buf, fl_str_slice(text, start, at));
    }
}
