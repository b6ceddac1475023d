#include <math.h>
#include <nettle/base64.h>

#include "base/number.h"
#include "base/scan.h"
#include "value/json.h"

void fl_json_write_escape(char c, fl_buf *out)
{
    static const char letters[0x80] = {['"'] = '"',  ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r',
                                       ['\t'] = 't', ['\b'] = 'b',  ['\f'] = 'f'};
    char letter = letters[c & 0x7F];
    if (letter && !(c & 0x80))
        fl_buf_add(out, (char[]){'\\', letter}, 2);
    else
        fl_buf_printf(out, "\\u%04x", (unsigned)c);
}

static inline unsigned find_escapes(const char *block)
{
    return fl_block_equal(block, '"') | fl_block_equal(block, '\\') |
           (fl_block_below(block, ' ') & ~fl_block_below(block, 0));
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
    uint64_t head = UINT64_MAX, tail = UINT64_MAX;
    memcpy(to, memcpy(&head, from, size), size);
    memcpy(to + len - size, memcpy(&tail, from + len - size, size), size);
    return !has_escape(head) && !has_escape(tail);
}

/* Copies up to the first byte that needs an escape, and returns how many came before it. */
static inline size_t copy_plain(const char *from, size_t len, char *to)
{
    size_t at = 0;
    /* The last block overlaps the one before it. */
    for (; len >= FL_BLOCK; at = FL_MIN(at + FL_BLOCK, len - FL_BLOCK)) {
        unsigned mask = find_escapes(from + at);
        memcpy(to + at, from + at, FL_BLOCK);
        if (mask || at + FL_BLOCK == len)
            return at + (size_t)__builtin_ctz(mask | 1U << FL_BLOCK);
    }
    if (len >= 8   ? copy_short(from, len, 8, to)
        : len >= 4 ? copy_short(from, len, 4, to)
                   : len >= 2 && copy_short(from, len, 2, to))
        return len;
    for (; at < len && from[at] != '"' && from[at] != '\\' && (unsigned char)from[at] >= ' '; at++)
        to[at] = from[at];
    return at;
}

static inline __attribute__((always_inline)) void write_text(fl_str text, fl_buf *out)
{
    *fl_buf_reserve(out, text.len + 2) = '"';
    out->len++;
    for (;;) {
        size_t plain = copy_plain(text.ptr, text.len, out->data + out->len);
        out->len += plain;
        if (plain == text.len)
            break;
        fl_json_write_escape(text.ptr[plain], out);
        text = fl_str_from(text, plain + 1);
        fl_buf_reserve(out, text.len + 1);
    }
    out->data[out->len++] = '"';
}

void fl_json_write_text(fl_str text, fl_buf *out)
{
    write_text(text, out);
}

static void write_base64(const fl_value *bytes, fl_buf *out)
{
    size_t len = BASE64_ENCODE_RAW_LENGTH((size_t)bytes->len);
    base64_encode_raw(fl_buf_reserve(out, len), bytes->len, (const uint8_t *)bytes->text);
    out->len += len;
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
        write_base64(value, out);
        fl_buf_char(out, '"');
        break;
    case FL_LIST:
        fl_buf_char(out, '[');
        for (size_t i = 0; i < value->len; i++) {
            if (i > 0)
                fl_buf_char(out, ',');
            fl_json_write(&value->items[i], out);
        }
        fl_buf_char(out, ']');
        break;
    case FL_MAP:
        fl_buf_char(out, '{');
        for (size_t i = 0; i < value->len; i++) {
            if (i > 0)
                fl_buf_char(out, ',');
            write_text(value->members[i].key, out);
            fl_buf_char(out, ':');
            fl_json_write(&value->members[i].value, out);
        }
        fl_buf_char(out, '}');
        break;
    }
}

void fl_value_print(const fl_value *value, fl_buf *out)
{
    if (value->kind == FL_TEXT)
        fl_buf_str(out, fl_value_str(value));
    else if (value->kind == FL_BYTES)
        write_base64(value, out);
    else
        fl_json_write(value, out);
}
