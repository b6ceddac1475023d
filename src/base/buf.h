/* A growable run of bytes. Zero is empty; set `len` to 0 to use it again. */
#ifndef FL_BASE_BUF_H
#define FL_BASE_BUF_H

#include <stdarg.h>

#include "base/str.h"

typedef struct {
    char *data;
    size_t len, capacity;
} fl_buf;

void fl_buf_grow(fl_buf *buf, size_t extra);

/* Returns room for `extra` more bytes. The caller writes there and adds to `len`. */
static inline char *fl_buf_reserve(fl_buf *buf, size_t extra)
{
    if (FL_UNLIKELY(!buf->data || buf->capacity - buf->len <= extra))
        fl_buf_grow(buf, extra);
    return buf->data + buf->len;
}

static inline void fl_buf_add(fl_buf *buf, const void *bytes, size_t len)
{
    if (len == 0)
        return;
    memcpy(fl_buf_reserve(buf, len), bytes, len);
    buf->len += len;
}

static inline void fl_buf_char(fl_buf *buf, char c)
{
    *fl_buf_reserve(buf, 1) = c;
    buf->len++;
}

static inline void fl_buf_str(fl_buf *buf, fl_str text)
{
    fl_buf_add(buf, text.ptr, text.len);
}

static inline void fl_buf_text(fl_buf *buf, const char *text)
{
    fl_buf_add(buf, text, strlen(text));
}

static inline void fl_buf_varint(fl_buf *buf, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        fl_buf_char(buf, (char)(value | 0x80));
    fl_buf_char(buf, (char)value);
}

/* Valid until the buffer changes. */
static inline fl_str fl_buf_view(const fl_buf *buf)
{
    return buf->data ? (fl_str){buf->data, buf->len} : FL_STR("");
}

void fl_buf_repeat(fl_buf *buf, char c, size_t times);
void fl_buf_printf(fl_buf *buf, const char *format, ...) FL_PRINTF(2, 3);
void fl_buf_vprintf(fl_buf *buf, const char *format, va_list args) FL_PRINTF(2, 0);
/* The contents with a NUL after them; valid until the buffer changes. */
FL_RETURNS_NONNULL const char *fl_buf_cstr(fl_buf *buf);
/* Hands the NUL-terminated contents to the caller and leaves the buffer empty. */
FL_RETURNS_NONNULL char *fl_buf_take(fl_buf *buf);
void fl_buf_free(fl_buf *buf);

#endif
