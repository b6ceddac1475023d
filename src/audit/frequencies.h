/* How often each value of a field occurs. Counts are exact while the distinct values fit a limit.
 * Past it the earliest values go on being counted, and HyperLogLog estimates how many there are. */
#ifndef FL_AUDIT_FREQUENCIES_H
#define FL_AUDIT_FREQUENCIES_H

#include "base/numbering.h"
#include "value/value.h"

/* Longer text is kept only up to here. */
#define FL_KEPT_TEXT 200

typedef struct {
    fl_value value;
    uint64_t count;
    bool is_cut;
} fl_frequency;

/* Zero is empty. */
typedef struct {
    fl_numbering hashes;
    FL_VEC(fl_frequency) values; /* by number */
    uint8_t *registers;          /* NULL while all is exact */
    fl_arena arena;
} fl_frequencies;

/* Of a scalar. Equal numbers have equal hashes, whatever their kinds. */
uint64_t fl_scalar_hash(const fl_value *value);
/* `value.text` need not reach past FL_KEPT_TEXT. */
void fl_frequencies_add(fl_frequencies *table, uint64_t hash, const fl_value *value, size_t limit);
uint64_t fl_frequencies_distinct(const fl_frequencies *table);
/* Fills `out` with the commonest, of which earlier ones win a tie, and returns how many. */
size_t fl_frequencies_top(const fl_frequencies *table, fl_frequency *out, size_t most);
void fl_frequencies_free(fl_frequencies *table);

#endif
