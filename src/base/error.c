#include "base/error.h"

#include <errno.h>

#include "base/utf8.h"

/* Takes `text`, cut at a whole character if it is too long. */
static void store(fl_error *err, fl_buf *text)
{
    size_t len = FL_MIN(text->len, sizeof err->message - 1);
    const char *bytes = fl_buf_cstr(text);
    while (len > 0 && len < text->len && fl_utf8_continues(bytes[len]))
        len--;
    memcpy(err->message, bytes, len);
    err->message[len] = '\0';
    fl_buf_free(text);
}

#define FORMAT_INTO(text)                   \
    do {                                    \
        va_list args;                       \
        va_start(args, format);             \
        fl_buf_vprintf(text, format, args); \
        va_end(args);                       \
    } while (0)

void fl_error_vset(fl_error *err, fl_status status, const char *format, va_list args)
{
    fl_buf text = {0};
    fl_buf_vprintf(&text, format, args);
    store(err, &text);
    err->status = status;
    err->line = err->column = 0;
    err->is_limit = false;
}

void fl_error_set(fl_error *err, fl_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fl_error_vset(err, status, format, args);
    va_end(args);
}

void fl_error_set_errno(fl_error *err, const char *format, ...)
{
    int cause = errno;
    char words[128];
    fl_buf text = {0};
    FORMAT_INTO(&text);
    fl_error_set(err, cause == EPIPE ? FL_CLOSED : FL_SYSTEM, "%s: %s", fl_buf_cstr(&text),
                 strerror_r(cause, words, sizeof words));
    fl_buf_free(&text);
}

void fl_error_prepend(fl_error *err, const char *format, ...)
{
    fl_buf text = {0};
    FORMAT_INTO(&text);
    fl_buf_printf(&text, ": %s", err->message);
    store(err, &text);
}

void fl_error_append(fl_error *err, const char *format, ...)
{
    fl_buf text = {0};
    fl_buf_printf(&text, "%s; ", err->message);
    FORMAT_INTO(&text);
    store(err, &text);
}
