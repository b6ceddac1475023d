#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"

void fl_buf_grow(fl_buf *buf, size_t extra)
{
    if (extra > SIZE_MAX / 2)
        fl_out_of_memory();
    buf->data = fl_grow(buf->data, &buf->capacity, FL_MAX(buf->len + extra + 1, 64), 1);
}

void fl_buf_repeat(fl_buf *buf, char c, size_t times)
{
    memset(fl_buf_reserve(buf, times), c, times);
    buf->len += times;
}

void fl_buf_printf(fl_buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(buf, format, args);
    va_end(args);
}

void fl_buf_vprintf(fl_buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    char *room = fl_buf_reserve(buf, 32);
    int len = vsnprintf(room, buf->capacity - buf->len, format, args);
    if (len > 0 && (size_t)len >= buf->capacity - buf->len)
        vsnprintf(fl_buf_reserve(buf, (size_t)len), (size_t)len + 1, format, again);
    va_end(again);
    buf->len += len > 0 ? (size_t)len : 0;
}

const char *fl_buf_cstr(fl_buf *buf)
{
    *fl_buf_reserve(buf, 0) = '\0';
    return buf->data;
}

char *fl_buf_take(fl_buf *buf)
{
    char *text = (char *)fl_buf_cstr(buf);
    *buf = (fl_buf){0};
    return text;
}

void fl_buf_free(fl_buf *buf)
{
    free(buf->data);
    *buf = (fl_buf){0};
}
