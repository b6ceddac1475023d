#include <math.h>
#include <nettle/base64.h>

#include "base/number.h"
#include "base/scan.h"
#include "value/json.h"

void fl_json_write_escape(char c, fl_buf *out)
{
    static const char bytes[] = "\"\\\n\r\t\b\f", letters[] = "\"\\nrtbf";
    const char *found = memchr(bytes, c, sizeof bytes - 1);
    if (found)
        fl_buf_add(out, (char[]){'\\', letters[found - bytes]}, 2);
    else
        fl_buf_printf(out, "\\u%04x", (unsigned)c);
}

/* Copies up to the first byte that needs an escape, and returns how many came before it. */
static inline size_t copy_plain(const char *from, size_t len, char *to)
{
    size_t at = 0;
    for (; len - at >= FL_BLOCK; at += FL_BLOCK) {
        const char *block = from + at;
        unsigned mask = fl_block_equal(block, '"') | fl_block_equal(block, '\\') |
                        (fl_block_below(block, ' ') & ~fl_block_below(block, 0));
        memcpy(to + at, block, FL_BLOCK);
        if (mask)
            return at + (size_t)__builtin_ctz(mask);
    }
    for (; at < len && from[at] != '"' && from[at] != '\\' && (unsigned char)from[at] >= ' '; at++)
        to[at] = from[at];
    return at;
}

void fl_json_write_text(fl_str text, fl_buf *out)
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
            fl_buf_text(out, isnan(value->real) ? "NaN" : value->real < 0 ? "-Infinity" : "Infinity");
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
            fl_json_write_text(value->members[i].key, out);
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
