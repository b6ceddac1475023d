#include "tokenize/models/merges.h"

#include "base/tables/pages.h"

void tk_merges_reserve(tk_merges *merges, size_t count)
{
    size_t size = merges->slots ? merges->mask + 1 : 0, wanted = 16;
    if (count * 3 < size * 2)
        return;
    while (count * 3 >= wanted * 2)
        wanted *= 2;
    tk_merges old = *merges;
    *merges = (tk_merges){fl_pages_new(wanted * sizeof(tk_merge)), old.count, wanted - 1};
    for (size_t i = 0; i < size; i++)
        if (old.slots[i].pair)
            *tk_merge_slot(merges, old.slots[i].pair) = old.slots[i];
    tk_merges_free(&old);
}

void tk_merges_put(tk_merges *merges, uint32_t left, uint32_t right, uint32_t rank, uint32_t joined)
{
    tk_merges_reserve(merges, merges->count + 1);
    tk_merge *slot = tk_merge_slot(merges, tk_pair(left, right));
    merges->count += !slot->pair;
    *slot = (tk_merge){tk_pair(left, right), rank, joined};
}

void tk_merges_free(tk_merges *merges)
{
    fl_pages_free(merges->slots, (merges->mask + 1) * sizeof(tk_merge));
}
