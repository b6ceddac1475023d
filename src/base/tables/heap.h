/* A binary heap of numbers, the least first. Its owner gives it room for all that it will hold. */
#ifndef FL_BASE_TABLES_HEAP_H
#define FL_BASE_TABLES_HEAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *keys;
    size_t count;
} fl_heap;

static inline void fl_heap_push(fl_heap *heap, uint64_t key)
{
    size_t at = heap->count++;
    for (; at > 0 && heap->keys[(at - 1) / 2] > key; at = (at - 1) / 2)
        heap->keys[at] = heap->keys[(at - 1) / 2];
    heap->keys[at] = key;
}

/* The heap must not be empty. */
static inline uint64_t fl_heap_pop(fl_heap *heap)
{
    uint64_t least = heap->keys[0], key = heap->keys[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && heap->keys[child + 1] < heap->keys[child];
        if (key <= heap->keys[child])
            break;
        heap->keys[at] = heap->keys[child];
    }
    heap->keys[at] = key;
    return least;
}

#endif
