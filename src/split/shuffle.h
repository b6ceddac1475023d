/* Seeded shuffles: our own, and those of NumPy's two generators, on which scikit-learn and
 * Hugging Face datasets draw. A seed's result never changes. */
#ifndef FL_SPLIT_SHUFFLE_H
#define FL_SPLIT_SHUFFLE_H

#include "base/error.h"
#include "base/tables/hash.h"

typedef enum { FL_LIKE_OURS, FL_LIKE_SKLEARN, FL_LIKE_DATASETS } fl_like;

/* From the stored value of --like, which may be NULL. */
fl_like fl_like_named(const char *name);

enum { FL_TWISTER_WORDS = 624 };

typedef struct {
    fl_like like;
    union {
        fl_random ours;
        struct {
            uint32_t words[FL_TWISTER_WORDS];
            size_t next;
        } twister;
        struct {
            unsigned __int128 state, increment;
            uint32_t spare;
            bool has_spare;
        } pcg;
    };
} fl_shuffler;

/* Fails for a seed that the library would refuse. */
FL_MUST_USE bool fl_shuffler_start(fl_shuffler *shuffler, fl_like like, uint64_t seed,
                                   fl_error *err);
/* From 0 up to 1, as default_rng's random() gives it. Not for scikit-learn's generator. */
double fl_shuffler_fraction(fl_shuffler *shuffler);
void fl_shuffle(fl_shuffler *shuffler, uint32_t *items, uint32_t count);
/* Moves `wanted` items to the front: those that the library's choice(replace=False) takes. */
void fl_shuffle_choose(fl_shuffler *shuffler, uint32_t *items, uint32_t count, uint32_t wanted);

/* Python's random.Random(seed), and its draw of a number below `bound`, which is above 0. */
void fl_python_random_start(fl_shuffler *shuffler, uint64_t seed);
uint32_t fl_python_below(fl_shuffler *shuffler, uint32_t bound);

/* 0 to count - 1 in shuffled order, on the heap; NULL on failure. A library's order comes from
 * the seed as the user typed it. */
uint64_t *fl_permutation(fl_like like, uint64_t seed, uint64_t count, fl_error *err);

#endif
