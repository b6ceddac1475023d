/* The sizes of splits, from what was typed to counts of rows. */
#ifndef FL_SPLIT_SIZES_H
#define FL_SPLIT_SIZES_H

#include "base/error.h"
#include "base/str.h"

#define FL_MAX_SPLITS 64
#define FL_MAX_FOLDS 1000

/* The whole, in the unit of `share`: fractions are exact to 15 decimal places. */
#define FL_WHOLE UINT64_C(1000000000000000)

/* At most one of `count` and `share` is above 0. With neither, the split takes the rest. */
typedef struct {
    const char *name;
    const char *typed;
    uint64_t count;
    uint64_t share;
    double real; /* the fraction as Python reads it */
} fl_size;

/* Reads "0.2", "20%" or "500". Borrows both texts. */
FL_MUST_USE bool fl_size_parse(const char *name, const char *typed, fl_size *out, fl_error *err);

/* Gives each of the splits, of which train is the first, its part of `total` things, which
 * messages call `unit`. A held-out fraction is rounded up, and train's down. `in_doubles`
 * multiplies as Python does, where 0.07 of 100 is just over 7. */
FL_MUST_USE bool fl_sizes_resolve(const fl_size *sizes, size_t count, uint32_t total,
                                  const char *unit, bool in_doubles, uint32_t *out, fl_error *err);

#endif
