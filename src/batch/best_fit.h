/* Best fit, longest first, with the ties broken as TRL's pack_dataset breaks them. */
#ifndef FL_BATCH_BEST_FIT_H
#define FL_BATCH_BEST_FIT_H

#include "base/common.h"

typedef struct {
    uint32_t example, sequence;
} fl_placement;

/* Places examples of at most `size` tokens in sequences of that size, and passes over empty ones.
 * `out` has room for `count`, and is sorted as the examples are written: by sequence, in the order
 * opened, and then in the order placed. Returns how many were placed. */
size_t fl_best_fit(const uint32_t *lengths, uint32_t count, uint32_t size, fl_placement *out);

#endif
