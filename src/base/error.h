/* The engine neither prints nor exits on bad input. The lowest function says what happened and
 * what to do about it; its callers add where. */
#ifndef FL_BASE_ERROR_H
#define FL_BASE_ERROR_H

#include <stdarg.h>

#include "base/common.h"

typedef enum {
    FL_OK,
    FL_BAD_INPUT, /* a file, template or request that cannot be used */
    FL_BAD_ROW,   /* one record is unreadable, and the next can still be read */
    FL_NO_FIELD,  /* a name that the rows seen so far lack */
    FL_BAD_USAGE, /* wrong flags: exit status 2 */
    FL_SYSTEM,    /* the operating system refused */
    FL_CANCELLED,
    FL_CLOSED, /* whoever read our output has gone; not worth a message */
} fl_status;

typedef struct {
    fl_status status;
    bool is_limit;         /* a template used up its steps or its memory */
    uint32_t line, column; /* from 1, for an error inside a template; else 0 */
    char message[1024];    /* may hold users' text: make it printable before showing it */
} fl_error;

void fl_error_set(fl_error *err, fl_status status, const char *format, ...) FL_PRINTF(3, 4);
void fl_error_vset(fl_error *err, fl_status status, const char *format, va_list args)
    FL_PRINTF(3, 0);
void fl_error_set_errno(fl_error *err, const char *format, ...) FL_PRINTF(2, 3);
void fl_error_prepend(fl_error *err, const char *format, ...) FL_PRINTF(2, 3);
void fl_error_append(fl_error *err, const char *format, ...) FL_PRINTF(2, 3);

static inline bool fl_false(void)
{
    return false;
}

/* These four give false, so that `return fl_fail(...)` ends a function. They are macros so that
 * the compiler and the analyser can see that. */
#define fl_fail(...) (fl_error_set(__VA_ARGS__), fl_false())
/* "<text>: <strerror(errno)>" */
#define fl_fail_errno(...) (fl_error_set_errno(__VA_ARGS__), fl_false())
/* "<text>: <message>" */
#define fl_context(...) (fl_error_prepend(__VA_ARGS__), fl_false())
/* "<message>; <text>" */
#define fl_advise(...) (fl_error_append(__VA_ARGS__), fl_false())

#endif
