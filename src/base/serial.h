/* Numbers and texts end to end, in a form that any machine reads alike. */
#ifndef FL_BASE_SERIAL_H
#define FL_BASE_SERIAL_H

#include <endian.h>

#include "base/arena.h"

static inline void fl_save_text(fl_buf *out, fl_str text)
{
    fl_buf_varint(out, text.len);
    fl_buf_str(out, text);
}

/* Keeps NULL apart from the empty text. */
static inline void fl_save_cstr(fl_buf *out, const char *text)
{
    fl_save_text(out, (fl_str){text, text ? strlen(text) + 1 : 0});
}

/* These two read back, without checks, what this process packed. */

static inline uint64_t fl_take_number(fl_str *bytes)
{
    uint64_t number = 0;
    fl_str_take_varint(bytes, &number);
    return number;
}

static inline fl_str fl_take_piece(fl_str *bytes)
{
    size_t len = fl_take_number(bytes);
    *bytes = fl_str_from(*bytes, len);
    return (fl_str){bytes->ptr - len, len};
}

/* Reads bytes that may be damaged. After a fault everything reads as 0 or empty, so it is enough
 * to look at `failed` in the end. */
typedef struct {
    fl_str rest;
    bool failed;
} fl_loader;

static inline bool fl_load_require(fl_loader *from, bool holds)
{
    if (!holds)
        *from = (fl_loader){FL_STR(""), true};
    return !from->failed;
}

static inline uint64_t fl_load_number(fl_loader *from, uint64_t most)
{
    uint64_t number = 0;
    return fl_load_require(from, fl_str_take_varint(&from->rest, &number) && number <= most)
               ? number
               : 0;
}

/* How many things follow, of which each takes a byte or more. */
static inline size_t fl_load_count(fl_loader *from)
{
    uint64_t count = fl_load_number(from, UINT64_MAX);
    return fl_load_require(from, count <= from->rest.len) ? (size_t)count : 0;
}

/* Borrows from the bytes. */
static inline fl_str fl_load_text(fl_loader *from)
{
    size_t len = fl_load_count(from);
    fl_str text = {from->rest.ptr, len};
    from->rest = fl_str_from(from->rest, len);
    return text;
}

static inline const char *fl_load_cstr(fl_loader *from, fl_arena *arena)
{
    fl_str text = fl_load_text(from);
    return text.len ? fl_arena_str(arena, text).ptr : NULL;
}

#endif
