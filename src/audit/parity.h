/* Proves cheaply that two texts are not alike. Each distinct shingle flips one bit of a map, so
 * whatever two texts share cancels out, however long it is, and each bit in which their maps differ
 * stands for a shingle that only one of them has. */
#ifndef FL_AUDIT_PARITY_H
#define FL_AUDIT_PARITY_H

#include "base/alloc.h"
#include "base/str.h"

/* Zero is empty. Free `words.items`. */
typedef struct {
    size_t shingles;        /* distinct ones */
    FL_VEC(uint64_t) words; /* the map, then the same folded to half its size, and so on */
} fl_parity;

void fl_parity_make(fl_str text, fl_parity *out);
/* Makes room for the map of so many shingles. Fill in its bytes, then call fl_parity_fold. */
FL_RETURNS_NONNULL char *fl_parity_reserve(fl_parity *parity, size_t shingles);
/* The bytes of the map, without its folds. */
fl_str fl_parity_bytes(const fl_parity *parity);
void fl_parity_fold(fl_parity *parity);
/* True only if fl_similarity of the two texts is below `similarity`. */
bool fl_parity_refutes(const fl_parity *a, const fl_parity *b, double similarity);

#endif
