/* How many texts have each length. Counts are exact below FL_EXACT_LENGTHS, and above that a
 * length is rounded down by less than 1 part in 128. */
#ifndef FL_AUDIT_LENGTHS_H
#define FL_AUDIT_LENGTHS_H

#include "base/alloc.h"
#include "base/arena.h"

#define FL_EXACT_LENGTHS 4096

/* Zero is empty. */
typedef struct {
    FL_VEC(uint64_t) counts; /* by bin */
    uint64_t count, total, longest;
} fl_lengths;

/* The bin for a length, which it makes room for. */
size_t fl_lengths_bin(fl_lengths *lengths, uint64_t length);

static inline void fl_lengths_add(fl_lengths *lengths, uint64_t length)
{
    size_t bin = length < FL_MIN(lengths->counts.count, FL_EXACT_LENGTHS)
                     ? length
                     : fl_lengths_bin(lengths, length);
    lengths->counts.items[bin]++;
    lengths->count++;
    lengths->total += length;
    lengths->longest = FL_MAX(lengths->longest, length);
}
/* Empties `later`. */
void fl_lengths_merge(fl_lengths *lengths, fl_lengths *later);
/* The least length that this percentage of the texts do not exceed. */
uint64_t fl_lengths_percentile(const fl_lengths *lengths, unsigned percent);
/* How many are from `least` to `most` long. */
uint64_t fl_lengths_between(const fl_lengths *lengths, uint64_t least, uint64_t most);
/* The total that a limit would cut off. */
uint64_t fl_lengths_cut(const fl_lengths *lengths, uint64_t limit);
fl_lengths fl_lengths_copy(const fl_lengths *lengths, fl_arena *arena);

#endif
