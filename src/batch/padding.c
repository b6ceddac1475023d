#include "batch/padding.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"

static double in_batches(const uint32_t *lengths, size_t count, fl_padding_options options,
                         uint64_t tokens)
{
    uint64_t cells = 0, rows = 0, longest = 0;
    for (size_t i = 0; i < count; i++, rows++) {
        if (!fl_batch_has_room(options.size, options.in_tokens, rows,
                               FL_MAX(longest, lengths[i]))) {
            cells += rows * longest;
            rows = longest = 0;
        }
        longest = FL_MAX(longest, lengths[i]);
    }
    cells += rows * longest;
    return fl_percent(cells - tokens, cells);
}

static double in_sequences(const uint32_t *lengths, size_t count, uint64_t pack)
{
    uint64_t cells = 0, tokens = 0;
    for (size_t i = 0, room = 0; i < count; i++) {
        uint64_t length = FL_MIN(lengths[i], pack);
        if (length > room)
            cells += room = pack;
        room -= length;
        tokens += length;
    }
    return fl_percent(cells - tokens, cells);
}

static int ascending(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

fl_padding fl_padding_shares(const uint32_t *lengths, size_t count, fl_padding_options options)
{
    uint32_t *kept = fl_calloc(count, sizeof *kept);
    size_t rows = 0;
    uint64_t tokens = 0;
    for (size_t i = 0; i < count; i++)
        if (lengths[i] > 0)
            tokens += kept[rows++] =
                (uint32_t)(options.max_length ? FL_MIN(lengths[i], options.max_length)
                                              : lengths[i]);
    fl_padding shares = {in_batches(kept, rows, options, tokens),
                         .packed = in_sequences(kept, rows, options.pack)};
    qsort(kept, rows, sizeof *kept, ascending);
    shares.sorted = in_batches(kept, rows, options, tokens);
    free(kept);
    return shares;
}
