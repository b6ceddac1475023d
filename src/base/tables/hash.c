#include "base/tables/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t fl_hash_bytes(const void *bytes, size_t len, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, len, seed);
}

uint64_t fl_bytes_hash(fl_str bytes)
{
    return XXH3_64bits(bytes.ptr, bytes.len);
}

uint64_t fl_random_below(fl_random *random, uint64_t bound)
{
    uint64_t mask = bound > 1 ? UINT64_MAX >> __builtin_clzll(bound - 1) : 0, drawn;
    do
        drawn = fl_random_next(random) & mask;
    while (drawn >= bound);
    return drawn;
}
