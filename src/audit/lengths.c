#include "audit/lengths.h"

enum { EXACT_BITS = 12, STEPS = 128 };

static size_t bin_of(uint64_t length)
{
    if (length < FL_EXACT_LENGTHS)
        return length;
    size_t bits = 63 - (size_t)__builtin_clzll(length);
    return FL_EXACT_LENGTHS + (bits - EXACT_BITS) * STEPS + (length >> (bits - 7)) % STEPS;
}

static uint64_t length_of(size_t bin)
{
    size_t above = bin - FL_EXACT_LENGTHS;
    return bin < FL_EXACT_LENGTHS
               ? bin
               : (uint64_t)(STEPS + above % STEPS) << (EXACT_BITS - 7 + above / STEPS);
}

static void reach_bins(fl_lengths *lengths, size_t count)
{
    if (count <= lengths->counts.count)
        return;
    FL_RESERVE(lengths->counts, count);
    memset(lengths->counts.items + lengths->counts.count, 0,
           (count - lengths->counts.count) * sizeof(uint64_t));
    lengths->counts.count = count;
}

size_t fl_lengths_bin(fl_lengths *lengths, uint64_t length)
{
    size_t bin = bin_of(length);
    reach_bins(lengths, bin + 1);
    return bin;
}

void fl_lengths_merge(fl_lengths *lengths, fl_lengths *later)
{
    reach_bins(lengths, later->counts.count);
    for (size_t bin = 0; bin < later->counts.count; bin++)
        lengths->counts.items[bin] += later->counts.items[bin];
    lengths->count += later->count;
    lengths->total += later->total;
    lengths->longest = FL_MAX(lengths->longest, later->longest);
    later->counts.count = later->count = later->total = later->longest = 0;
}

uint64_t fl_lengths_percentile(const fl_lengths *lengths, unsigned percent)
{
    uint64_t seen = 0;
    for (size_t bin = 0; bin < lengths->counts.count; bin++)
        if ((seen += lengths->counts.items[bin]) * 100 >= lengths->count * percent)
            return length_of(bin);
    return 0;
}

uint64_t fl_lengths_between(const fl_lengths *lengths, uint64_t least, uint64_t most)
{
    uint64_t count = 0;
    for (size_t bin = 0; bin < lengths->counts.count; bin++)
        count += length_of(bin) >= least && length_of(bin) <= most ? lengths->counts.items[bin] : 0;
    return count;
}

uint64_t fl_lengths_cut(const fl_lengths *lengths, uint64_t limit)
{
    uint64_t kept = 0;
    for (size_t bin = 0; bin < lengths->counts.count; bin++)
        kept += FL_MIN(length_of(bin), limit) * lengths->counts.items[bin];
    return lengths->longest > limit ? lengths->total - kept : 0;
}

fl_lengths fl_lengths_copy(const fl_lengths *lengths, fl_arena *arena)
{
    fl_lengths copy = *lengths;
    copy.counts.items =
        fl_arena_copy(arena, lengths->counts.items, lengths->counts.count * sizeof(uint64_t));
    return copy;
}
