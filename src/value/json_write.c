/* Prints values as JSON, and escapes text a block at a time. */
#include <math.h>

#include "base/base64.h"
#include "base/number.h"
#include "base/scan.h"
#include "value/array.h"
#include "value/json.h"

/* Text is escaped in pieces, so that the room kept for the worst case stays small. */
enum { PIECE = 4096, LONGEST_ESCAPE = 6 };

static inline char *put_escape(char *to, char c)
{
    static const char letters[0x80] = {['"'] = '"',  ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r',
                                       ['\t'] = 't', ['\b'] = 'b',  ['\f'] = 'f'};
    static const char hex[] = "0123456789abcdef";
    to[0] = '\\';
    if (FL_LIKELY(to[1] = letters[c & 0x7F]))
        return to + 2;
    return mempcpy(to + 1, (char[]){'u', '0', '0', hex[c >> 4 & 15], hex[c & 15]}, 5);
}

void fl_json_write_escape(char c, fl_buf *out)
{
    char *end = put_escape(fl_buf_reserve(out, LONGEST_ESCAPE), c);
    out->len = (size_t)(end - out->data);
}

/* Escapes the bytes from `*from` to `end`, and may read a block more. Returns where it got to. */
FL_INLINE char *escape_blocks(const char **from, const char *end, bool has_pairs, char *to)
{
    const char *at = *from;
    while (at < end) {
        size_t left = (size_t)(end - at);
        unsigned mask = fl_block_escaped(at);
        memcpy(to, at, FL_BLOCK);
        if (!mask && left > FL_BLOCK) {
            at += FL_BLOCK;
            to += FL_BLOCK;
            continue;
        }
        size_t plain = (size_t)__builtin_ctz(mask | 1U << FL_BLOCK);
        if (plain >= left) {
            *from = end;
            return to + left;
        }
        to = put_escape(to + plain, at[plain]);
        at += plain + 1 + (has_pairs & (at[plain] == '"'));
    }
    *from = at;
    return to;
}

FL_INLINE void escape_pieces(const char *at, const char *end, bool has_pairs, fl_buf *out)
{
    while (at < end) {
        size_t len = FL_MIN((size_t)(end - at), PIECE);
        char *to = escape_blocks(&at, at + len, has_pairs,
                                 fl_buf_reserve(out, len * LONGEST_ESCAPE + FL_BLOCK));
        out->len = (size_t)(to - out->data);
    }
}

static void escape_long(const char *at, const char *end, fl_buf *out)
{
    escape_pieces(at, end, false, out);
}

void fl_json_write_padded(fl_str text, bool has_pairs, fl_buf *out)
{
    fl_buf_char(out, '"');
    escape_pieces(text.ptr, text.ptr + text.len, has_pairs, out);
    fl_buf_char(out, '"');
}

static inline bool has_escape(uint64_t bytes)
{
    const uint64_t ones = 0x0101010101010101U;
    return ((bytes - ones * ' ') | ((bytes ^ ones * '"') - ones) | ((bytes ^ ones * '\\') - ones)) &
           ~bytes & ones * 0x80;
}

/* Copies a text of one to two times `size` bytes as two pieces that overlap. False if it needs an
 * escape. */
static inline bool copy_short(const char *from, size_t len, size_t size, char *to)
{
    uint64_t head = 0, tail = 0;
    memcpy(to, memcpy(&head, from, size), size);
    memcpy(to + len - size, memcpy(&tail, from + len - size, size), size);
    if (size == 8)
        return !has_escape(head) && !has_escape(tail);
    return !has_escape(le64toh(head) | le64toh(tail) << 32 | (size == 2 ? 0xFFFF0000FFFF0000U : 0));
}

/* For up to a block of text that has nothing after it to read. */
FL_INLINE char *escape_short(const char *from, size_t len, char *to)
{
    if (len > 8    ? copy_short(from, len, 8, to)
        : len >= 4 ? copy_short(from, len, 4, to)
                   : len >= 2 && copy_short(from, len, 2, to))
        return to + len;
    for (size_t i = 0; i < len; i++) {
        if (from[i] == '"' || from[i] == '\\' || (unsigned char)from[i] < ' ')
            to = put_escape(to, from[i]);
        else
            *to++ = from[i];
    }
    return to;
}

FL_INLINE void write_text(fl_str text, fl_buf *out)
{
    size_t tail = FL_MIN(text.len, FL_BLOCK);
    const char *last = text.ptr + text.len - tail;
    fl_buf_char(out, '"');
    if (last > text.ptr)
        escape_long(text.ptr, last, out);
    char *to = escape_short(last, tail, fl_buf_reserve(out, FL_BLOCK * LONGEST_ESCAPE + 1));
    *to++ = '"';
    out->len = (size_t)(to - out->data);
}

void fl_json_write_text(fl_str text, fl_buf *out)
{
    write_text(text, out);
}

/* One-hot rows are mostly these, in no order that a branch could guess. */
static inline bool is_zero_or_one(const fl_value *real)
{
    return real->natural == (-(real->natural >> 61 & 1) & fl_double(1).natural);
}

/* Writes the commonest values without a call to itself, and then one byte. */
FL_INLINE void write_child(const fl_value *value, char after, fl_buf *out)
{
    char *to = fl_buf_reserve(out, FL_NUMBER_SIZE + 1);
    if (value->kind == FL_INT && value->natural < FL_EIGHT_DIGITS) {
        to = fl_put_digits(to, (uint32_t)value->natural, false);
    } else if (value->kind == FL_DOUBLE && is_zero_or_one(value)) {
        memcpy(to, "0.0", 4);
        to[0] = (char)('0' + (value->natural != 0));
        to += 3;
    } else if (value->kind == FL_DOUBLE && isfinite(value->real)) {
        to += fl_print_double(value->real, to);
    } else {
        if (value->kind == FL_TEXT)
            write_text(fl_value_str(value), out);
        else
            fl_json_write(value, out);
        to = fl_buf_reserve(out, 1);
    }
    *to++ = after;
    out->len = (size_t)(to - out->data);
}

/* Inlined with a constant `kind`, so that each gets a loop of its own. */
FL_INLINE void write_array(fl_kind kind, const fl_value *value, fl_buf *out)
{
    fl_value array = fl_array(kind, value->numbers, value->len);
    fl_buf_add(out, "[]", array.len ? 1 : 2);
    for (size_t i = 0; i < array.len; i++) {
        fl_value item = fl_item(&array, i);
        write_child(&item, i + 1 < array.len ? ',' : ']', out);
    }
}

void fl_json_write(const fl_value *value, fl_buf *out)
{
    switch (value->kind) {
    case FL_NULL:
        fl_buf_text(out, "null");
        break;
    case FL_BOOL:
        fl_buf_text(out, value->boolean ? "true" : "false");
        break;
    case FL_INT:
        fl_buf_int(out, value->integer);
        break;
    case FL_UINT:
        fl_buf_uint(out, value->natural);
        break;
    case FL_BIGINT:
        fl_buf_str(out, fl_value_str(value));
        break;
    case FL_DOUBLE:
        if (isfinite(value->real))
            fl_buf_double(out, value->real);
        else
            fl_buf_text(out, isnan(value->real) ? "NaN"
                             : value->real < 0  ? "-Infinity"
                                                : "Infinity");
        break;
    case FL_TEXT:
        fl_json_write_text(fl_value_str(value), out);
        break;
    case FL_BYTES:
        fl_buf_char(out, '"');
        fl_base64_encode(fl_value_str(value), out);
        fl_buf_char(out, '"');
        break;
    case FL_LIST:
        fl_buf_add(out, "[]", value->len ? 1 : 2);
        for (size_t i = 0; i < value->len; i++)
            write_child(&value->items[i], i + 1 < value->len ? ',' : ']', out);
        break;
    case FL_INT8_ARRAY:
        write_array(FL_INT8_ARRAY, value, out);
        break;
    case FL_INT32_ARRAY:
        write_array(FL_INT32_ARRAY, value, out);
        break;
    case FL_INT64_ARRAY:
        write_array(FL_INT64_ARRAY, value, out);
        break;
    case FL_DOUBLE_ARRAY:
        write_array(FL_DOUBLE_ARRAY, value, out);
        break;
    case FL_MAP:
        fl_buf_add(out, "{}", value->len ? 1 : 2);
        for (size_t i = 0; i < value->len; i++) {
            write_text(value->members[i].key, out);
            fl_buf_char(out, ':');
            write_child(&value->members[i].value, i + 1 < value->len ? ',' : '}', out);
        }
        break;
    }
}

void fl_value_print(const fl_value *value, fl_buf *out)
{
    if (value->kind == FL_TEXT)
        fl_buf_str(out, fl_value_str(value));
    else if (value->kind == FL_BYTES)
        fl_base64_encode(fl_value_str(value), out);
    else
        fl_json_write(value, out);
}
