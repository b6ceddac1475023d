/* Character 5-grams, and sketches that agree about as often as two sets of them overlap. */
#ifndef FL_AUDIT_MINHASH_H
#define FL_AUDIT_MINHASH_H

#include "base/alloc.h"
#include "base/str.h"
#include "base/tables/numbering.h"

#define FL_SKETCH_SIZE 128

typedef FL_VEC(uint64_t) fl_shingles;

/* Replaces the contents of `out` with the hashes, repeats too. A short text has one. */
void fl_shingle(fl_str text, fl_shingles *out);
/* Adds the hashes to an empty table. */
void fl_distinct_shingles(fl_str text, fl_numbering *out);
void fl_sketch(const fl_shingles *shingles, char sketch[FL_SKETCH_SIZE]);

static inline unsigned fl_sketch_agreement(const char *a, const char *b)
{
    unsigned same = 0;
    for (size_t i = 0; i < FL_SKETCH_SIZE; i++)
        same += a[i] == b[i];
    return same;
}

/* The most bytes in a band that still lets 98% of the pairs at this similarity share one. */
size_t fl_band_width(double similarity);

#endif
