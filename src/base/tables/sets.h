/* Disjoint sets of the numbers below a count. A set is named by its smallest member. */
#ifndef FL_BASE_TABLES_SETS_H
#define FL_BASE_TABLES_SETS_H

#include "base/alloc.h"

/* 0, 1, 2, ... on the heap. As `parents`, it has every number in a set of its own. */
static inline uint32_t *fl_sequence(uint32_t count)
{
    uint32_t *parents = fl_calloc(count, sizeof *parents);
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

static inline uint32_t fl_sets_find(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void fl_sets_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = fl_sets_find(parents, a);
    b = fl_sets_find(parents, b);
    parents[FL_MAX(a, b)] = FL_MIN(a, b);
}

#endif
