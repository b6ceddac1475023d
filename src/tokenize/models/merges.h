/* BPE's merges: from a pair of ids to its rank and the id that it becomes. Zero is empty. */
#ifndef FL_TOKENIZE_MODELS_MERGES_H
#define FL_TOKENIZE_MODELS_MERGES_H

#include "base/tables/hash.h"

typedef struct {
    uint64_t pair; /* plus 1, so that 0 is free */
    uint32_t rank, joined;
} tk_merge;

typedef struct {
    tk_merge *slots;
    size_t count, mask;
} tk_merges;

/* Makes room for `count` in all. Call it before any other. */
void tk_merges_reserve(tk_merges *merges, size_t count);
/* Replaces an earlier merge of that pair. */
void tk_merges_put(tk_merges *merges, uint32_t left, uint32_t right, uint32_t rank,
                   uint32_t joined);
void tk_merges_free(tk_merges *merges);

static inline uint64_t tk_pair(uint32_t left, uint32_t right)
{
    return ((uint64_t)left << 32 | right) + 1;
}

/* The pair's slot, or else a free one. */
static inline tk_merge *tk_merge_slot(const tk_merges *merges, uint64_t pair)
{
    size_t at = (pair * FL_GOLDEN_GAMMA) >> 32 & merges->mask;
    /* One branch for both ends of the search, since which it will be cannot be predicted. */
    while (FL_MIN(merges->slots[at].pair ^ pair, merges->slots[at].pair))
        at = (at + 1) & merges->mask;
    return &merges->slots[at];
}

#endif
