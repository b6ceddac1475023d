#include "batch/padding.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "batch/pack_meter.h"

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

/* Only wrapping keeps the end of a row that is longer than a sequence. */
static void in_sequences(const uint32_t *lengths, size_t count, fl_padding_options options,
                         uint64_t tokens, fl_padding *out)
{
    fl_pack_meter cut = {options.pack, .window = options.window},
                  whole = {options.pack, .tokens = tokens};
    for (size_t i = 0; i < count; i++)
        fl_pack_meter_add(&cut, FL_MIN(lengths[i], options.pack));
    fl_pack_meter_finish(&cut);
    fl_pack_meter_finish(&whole);
    out->packed[FL_IN_ORDER] = fl_pack_meter_padding(&cut, FL_IN_ORDER);
    out->packed[FL_BEST_FIT] = fl_pack_meter_padding(&cut, FL_BEST_FIT);
    out->packed[FL_WRAPPED] = fl_pack_meter_padding(&whole, FL_WRAPPED);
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
    for (size_t i = 0; i < count; i++) {
        uint64_t length = options.max_length ? FL_MIN(lengths[i], options.max_length) : lengths[i];
        if (length > options.budget - tokens)
            break;
        if (length > 0)
            tokens += kept[rows++] = (uint32_t)length;
    }
    fl_padding shares = {.as_is = in_batches(kept, rows, options, tokens)};
    in_sequences(kept, rows, options, tokens, &shares);
    qsort(kept, rows, sizeof *kept, ascending);
    shares.sorted = in_batches(kept, rows, options, tokens);
    free(kept);
    return shares;
}
