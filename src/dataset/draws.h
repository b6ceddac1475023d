/* The rows of a mixture, each as its input and its position there. */
#ifndef FL_DATASET_DRAWS_H
#define FL_DATASET_DRAWS_H

#include "base/alloc.h"

#define FL_MOST_DRAWS (UINT32_MAX - 1)
#define FL_POSITION_BITS 44
#define FL_MOST_MIXED ((size_t)1 << (64 - FL_POSITION_BITS))

typedef FL_VEC(uint64_t) fl_draw_list;

static inline uint64_t fl_draw_of(size_t input, uint64_t position)
{
    return (uint64_t)input << FL_POSITION_BITS | position;
}

static inline size_t fl_draw_input(uint64_t draw)
{
    return (size_t)(draw >> FL_POSITION_BITS);
}

static inline uint64_t fl_draw_position(uint64_t draw)
{
    return draw & (((uint64_t)1 << FL_POSITION_BITS) - 1);
}

#endif
