/* Memory that is released all at once. Zero is an empty arena. One thread uses it at a time. */
#ifndef FL_BASE_ARENA_H
#define FL_BASE_ARENA_H

#include "base/buf.h"

typedef struct fl_arena_block fl_arena_block;

typedef struct {
    char *next;
    size_t room; /* a multiple of 8 */
    fl_arena_block *blocks;
    size_t reserved; /* bytes in all blocks */
} fl_arena;

FL_RETURNS_NONNULL void *fl_arena_refill(fl_arena *arena, size_t size);

/* Aligned to 8 bytes and not cleared. */
static inline void *fl_arena_alloc(fl_arena *arena, size_t size)
{
    if (FL_UNLIKELY(size >= arena->room))
        return fl_arena_refill(arena, size);
    size_t rounded = (size + 7) & ~(size_t)7;
    void *start = arena->next;
    arena->next += rounded;
    arena->room -= rounded;
    return start;
}

static inline void *fl_arena_array(fl_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    return fl_arena_alloc(arena, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}

FL_RETURNS_NONNULL void *fl_arena_zero(fl_arena *arena, size_t count, size_t size);
FL_RETURNS_NONNULL void *fl_arena_copy(fl_arena *arena, const void *bytes, size_t size);

/* Not cleared. */
#define FL_ARENA_ARRAY(arena, type, count) ((type *)fl_arena_array(arena, count, sizeof(type)))
/* Cleared. */
#define FL_ARENA_NEW(arena, type) ((type *)fl_arena_zero(arena, 1, sizeof(type)))

FL_RETURNS_NONNULL void *fl_arena_grow(fl_arena *arena, void *items, size_t count, size_t *capacity,
                                       size_t size);

/* FL_PUSH for an FL_VEC whose items live in the arena. */
#define FL_ARENA_PUSH(arena, vec, ...)                                                    \
    do {                                                                                  \
        if ((vec).count == (vec).capacity)                                                \
            (vec).items = fl_arena_grow(arena, (vec).items, (vec).count, &(vec).capacity, \
                                        sizeof(__typeof__(*(vec).items)));                \
        (vec).items[(vec).count] = (__VA_ARGS__);                                         \
        (vec).count++;                                                                    \
    } while (0)

/* Moves the buffer's contents into the arena, with a NUL after them, and frees it. */
fl_str fl_arena_take(fl_arena *arena, fl_buf *buf);
/* The copy is followed by a NUL. */
fl_str fl_arena_str(fl_arena *arena, fl_str text);
FL_RETURNS_NONNULL char *fl_arena_format(fl_arena *arena, const char *format, ...) FL_PRINTF(2, 3);

/* Forgets every allocation but keeps the memory, so a loop over rows stops allocating. */
void fl_arena_reset(fl_arena *arena);
void fl_arena_free(fl_arena *arena);

#endif
