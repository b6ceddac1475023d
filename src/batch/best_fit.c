/* Since the examples get shorter, a sequence that can hold one can hold all that follow. So those
 * with room wait in one heap, the least room first, and the others in a second, the most room
 * first. Neither time nor memory depends on the size of a sequence. */
#include "batch/best_fit.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/tables/heap.h"

/* Sorts by `high`, and then by `low`. */
static uint64_t key_of(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static uint32_t high_of(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

/* Fills `placed` in the order of placing. A sequence's key is its room and the turn at which it was
 * left with that, so of equal rooms the oldest wins. Returns the number of sequences. */
static uint32_t place(fl_heap *examples, uint32_t size, fl_placement *placed)
{
    fl_heap roomy = {.keys = fl_calloc(examples->count, sizeof(uint64_t))},
            tight = {.keys = fl_calloc(examples->count, sizeof(uint64_t))};
    uint32_t sequences = 0;
    for (uint32_t turn = 0; examples->count > 0; turn++) {
        uint64_t example = fl_heap_pop(examples);
        uint32_t length = ~high_of(example), room = size;
        while (tight.count > 0 && high_of(~tight.keys[0]) >= length)
            fl_heap_push(&roomy, ~fl_heap_pop(&tight));
        placed[turn] = (fl_placement){(uint32_t)example, sequences};
        if (roomy.count > 0) {
            uint64_t best = fl_heap_pop(&roomy);
            room = high_of(best);
            placed[turn].sequence = placed[(uint32_t)best].sequence;
        } else {
            sequences++;
        }
        fl_heap_push(&tight, ~key_of(room - length, turn));
    }
    free(roomy.keys);
    free(tight.keys);
    return sequences;
}

size_t fl_best_fit(const uint32_t *lengths, uint32_t count, uint32_t size, fl_placement *out)
{
    fl_heap examples = {.keys = fl_calloc(count, sizeof(uint64_t))};
    for (uint32_t i = 0; i < count; i++)
        if (lengths[i] > 0)
            fl_heap_push(&examples, key_of(~lengths[i], i));
    size_t total = examples.count;
    fl_placement *placed = fl_calloc(total, sizeof *placed);
    size_t sequences = place(&examples, size, placed);
    uint32_t *starts = fl_calloc(sequences + 1, sizeof *starts);
    for (size_t i = 0; i < total; i++)
        starts[placed[i].sequence + 1]++;
    for (size_t i = 1; i < sequences; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < total; i++)
        out[starts[placed[i].sequence]++] = placed[i];
    free(starts);
    free(placed);
    free(examples.keys);
    return total;
}
