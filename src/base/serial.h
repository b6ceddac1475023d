/* Numbers and texts end to end, in a form that any machine reads alike. */
#ifndef FL_BASE_SERIAL_H
#define FL_BASE_SERIAL_H

#include <endian.h>

#include "base/arena.h"

static inline void fl_pack_text(fl_buf *out, fl_str text)
{
    fl_buf_varint(out, text.len);
    fl_buf_str(out, text);
}

/* Keeps NULL apart from the empty text. */
static inline void fl_pack_cstr(fl_buf *out, const char *text)
{
    fl_pack_text(out, (fl_str){text, text ? strlen(text) + 1 : 0});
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
} fl_unpacker;

static inline bool fl_unpack_require(fl_unpacker *from, bool holds)
{
    if (!holds)
        *from = (fl_unpacker){FL_STR(""), true};
    return !from->failed;
}

static inline uint64_t fl_unpack_number(fl_unpacker *from, uint64_t most)
{
    uint64_t number = 0;
    return fl_unpack_require(from, fl_str_take_varint(&from->rest, &number) && number <= most)
               ? number
               : 0;
}

/* How many things follow, of which each takes a byte or more. */
static inline size_t fl_unpack_count(fl_unpacker *from)
{
    uint64_t count = fl_unpack_number(from, UINT64_MAX);
    return fl_unpack_require(from, count <= from->rest.len) ? (size_t)count : 0;
}

/* Borrows from the bytes. */
static inline fl_str fl_unpack_text(fl_unpacker *from)
{
    size_t len = fl_unpack_count(from);
    fl_str text = {from->rest.ptr, len};
    from->rest = fl_str_from(from->rest, len);
    return text;
}

static inline const char *fl_unpack_cstr(fl_unpacker *from, fl_arena *arena)
{
    fl_str text = fl_unpack_text(from);
    return text.len ? fl_arena_str(arena, text).ptr : NULL;
}

#endif
