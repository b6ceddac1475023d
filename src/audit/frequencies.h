/* How often each value of a field occurs. Counts are exact while the distinct values fit a limit.
 * Past it the earliest values go on being counted, and HyperLogLog estimates how many there are. */
#ifndef FL_AUDIT_FREQUENCIES_H
#define FL_AUDIT_FREQUENCIES_H

#include <math.h>

#include "base/alloc.h"
#include "base/hash.h"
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
    /* Both NULL while all is exact. The sieve has two bits for each counted hash, and spares most
     * others a search. */
    uint8_t *registers, *sieve;
    fl_arena arena;
} fl_frequencies;

/* Of a scalar. Equal numbers have equal hashes, whatever their kinds. */
static inline uint64_t fl_scalar_hash(const fl_value *value)
{
    if (value->kind == FL_TEXT || value->kind == FL_BYTES || value->kind == FL_BIGINT)
        return fl_hash_bytes(value->text, value->len, value->kind);
    if (value->kind == FL_DOUBLE && fabs(value->real) < 9e18 &&
        value->real == (double)(int64_t)value->real)
        return fl_hash_mix((uint64_t)(int64_t)value->real + FL_INT * FL_GOLDEN_GAMMA);
    return fl_hash_mix((value->kind == FL_BOOL ? value->boolean : value->natural) +
                       value->kind * FL_GOLDEN_GAMMA);
}

void fl_frequencies_add(fl_frequencies *table, const fl_sighting *seen, size_t count, size_t limit);
/* One of the table's `values`, which it borrows from. */
fl_frequency fl_frequencies_at(const fl_frequencies *table, size_t index);
uint64_t fl_frequencies_distinct(const fl_frequencies *table);
/* Fills `out` with the commonest, of which earlier ones win a tie, and returns how many. */
size_t fl_frequencies_top(const fl_frequencies *table, fl_frequency *out, size_t most);
void fl_frequencies_free(fl_frequencies *table);

#endif
