/* Hashes and seeded random numbers. Stored splits depend on these results: they never change. */
#ifndef FL_BASE_TABLES_HASH_H
#define FL_BASE_TABLES_HASH_H

#include "base/str.h"

/* XXH3. */
uint64_t fl_hash_bytes(const void *bytes, size_t len, uint64_t seed);
/* The same with seed 0, which is quicker. */
uint64_t fl_bytes_hash(fl_str bytes);

/* SplitMix64's output function: a bijection that spreads every bit. */
static inline uint64_t fl_hash_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

#define FL_GOLDEN_GAMMA 0x9E3779B97F4A7C15U

static inline uint64_t fl_hash_combine(uint64_t hash, uint64_t value)
{
    return fl_hash_mix(fl_hash_mix(hash + FL_GOLDEN_GAMMA) ^ value);
}

/* SplitMix64. Start it with (fl_random){seed}. */
typedef struct {
    uint64_t state;
} fl_random;

static inline uint64_t fl_random_next(fl_random *random)
{
    return fl_hash_mix(random->state += FL_GOLDEN_GAMMA);
}

/* Uniform in [0, bound), for a bound above 0: draws are masked to the bound's bits and drawn
 * again while too large. */
uint64_t fl_random_below(fl_random *random, uint64_t bound);

#endif
