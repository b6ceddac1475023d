#include "base/arena.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/buf.h"

#define FIRST_BLOCK ((size_t)1 << 10)
#define LARGEST_STEP ((size_t)16 << 20)

struct fl_arena_block {
    fl_arena_block *next;
    size_t size;
    char bytes[];
};

static void add_block(fl_arena *arena, size_t size)
{
    fl_arena_block *block = fl_malloc(sizeof *block + size);
    block->next = arena->blocks;
    block->size = size;
    *arena = (fl_arena){block->bytes, size, block, arena->reserved + size};
}

void *fl_arena_refill(fl_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        fl_out_of_memory();
    size_t step = FL_MIN(FL_MAX(arena->reserved, FIRST_BLOCK), LARGEST_STEP);
    add_block(arena, FL_MAX(step, (size + 15) & ~(size_t)7));
    return fl_arena_alloc(arena, size);
}

void *fl_arena_zero(fl_arena *arena, size_t count, size_t size)
{
    return memset(fl_arena_array(arena, count, size), 0, count * size);
}

void *fl_arena_copy(fl_arena *arena, const void *bytes, size_t size)
{
    void *copy = fl_arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *fl_arena_grow(fl_arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    *capacity = FL_MAX(2 * count, 4);
    void *grown = fl_arena_array(arena, *capacity, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

fl_str fl_arena_str(fl_arena *arena, fl_str text)
{
    char *copy = fl_arena_alloc(arena, text.len + 1);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return (fl_str){copy, text.len};
}

char *fl_arena_format(fl_arena *arena, const char *format, ...)
{
    fl_buf text = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&text, format, args);
    va_end(args);
    return (char *)fl_arena_take(arena, &text).ptr;
}

fl_str fl_arena_take(fl_arena *arena, fl_buf *buf)
{
    fl_str copy = fl_arena_str(arena, fl_buf_view(buf));
    fl_buf_free(buf);
    return copy;
}

void fl_arena_reset(fl_arena *arena)
{
    if (arena->blocks && arena->blocks->next) {
        size_t size = arena->reserved;
        fl_arena_free(arena);
        add_block(arena, size);
    } else if (arena->blocks) {
        arena->next = arena->blocks->bytes;
        arena->room = arena->blocks->size;
    }
}

void fl_arena_free(fl_arena *arena)
{
    for (fl_arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (fl_arena){0};
}
