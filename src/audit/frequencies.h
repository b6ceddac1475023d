/* How often each value of a field occurs. Counts are exact while the distinct values fit a limit.
 * Past it the earliest values go on being counted, and HyperLogLog estimates how many there are. */
#ifndef FL_AUDIT_FREQUENCIES_H
#define FL_AUDIT_FREQUENCIES_H

#include <math.h>

#include "base/alloc.h"
#include "base/tables/hash.h"
#include "value/value.h"

/* Longer text is kept only up to here. */
#define FL_KEPT_TEXT 200

typedef struct {
    fl_value value;
    uint64_t count;
    bool is_cut;
} fl_frequency;

/* A scalar and its hash. Its text need not reach past FL_KEPT_TEXT. */
typedef struct {
    uint64_t hash;
    fl_value value;
} fl_sighting;

typedef struct {
    uint64_t hash, count; /* no count if the slot is free */
} fl_counter;

/* Zero is empty. */
typedef struct {
    FL_VEC(fl_sighting) values; /* in order of first appearance */
    fl_counter *slots;
    size_t slot_count;
    /* Both NULL while all is exact. The sieve has three bits for each counted hash, and spares most
     * others a search. */
    uint8_t *registers;
    uint64_t *sieve;
    fl_arena arena;
} fl_frequencies;

/* Equal numbers have equal hashes, whatever their kinds. */
static inline uint64_t fl_number_hash(fl_value number)
{
    if (number.kind == FL_DOUBLE && fabs(number.real) < 9e18 &&
        number.real == (double)(int64_t)number.real)
        number = fl_int((int64_t)number.real);
    return fl_hash_mix(number.natural + number.kind * FL_GOLDEN_GAMMA);
}

/* Of a text that fits in a word. Its multiples of the gamma lie above those of the kinds. */
static inline uint64_t fl_word_hash(uint64_t word, size_t len)
{
    return fl_hash_mix(word + (FL_MAP + len) * FL_GOLDEN_GAMMA);
}

static inline bool fl_frequencies_are_estimated(const fl_frequencies *table)
{
    return table->registers;
}

/* Reads nothing but the hashes once the table's figures are estimated. */
void fl_frequencies_add(fl_frequencies *table, const fl_sighting *seen, size_t count, size_t limit);
/* One of the table's `values`, which it borrows from. */
fl_frequency fl_frequencies_at(const fl_frequencies *table, size_t index);
uint64_t fl_frequencies_distinct(const fl_frequencies *table);
/* Fills `out` with the commonest, of which earlier ones win a tie, and returns how many. */
size_t fl_frequencies_top(const fl_frequencies *table, fl_frequency *out, size_t most);
void fl_frequencies_free(fl_frequencies *table);

#endif
