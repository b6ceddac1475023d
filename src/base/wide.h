/* Finds bytes 64 at a time, for scans of whole blocks of a file. A scan is written once, over an
 * fl_wide_ops, and compiled twice: for any machine, and with FL_AVX2 for those that have it. */
#ifndef FL_BASE_WIDE_H
#define FL_BASE_WIDE_H

#include "base/scan.h"

#define FL_WIDE 64

typedef struct {
    /* Bit i is set if byte i is `c`. */
    uint64_t (*equal)(const char *block, char c);
    /* Each bit becomes the parity of the bits up to it. */
    uint64_t (*parity)(uint64_t bits);
} fl_wide_ops;

static inline uint64_t fl_plain_equal(const char *block, char c)
{
    return fl_block_equal(block, c) | (uint64_t)fl_block_equal(block + FL_BLOCK, c) << FL_BLOCK |
           (uint64_t)fl_block_equal(block + 2 * FL_BLOCK, c) << 2 * FL_BLOCK |
           (uint64_t)fl_block_equal(block + 3 * FL_BLOCK, c) << 3 * FL_BLOCK;
}

static inline uint64_t fl_plain_parity(uint64_t bits)
{
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

#define FL_PLAIN_OPS ((fl_wide_ops){fl_plain_equal, fl_plain_parity})

#if defined(__x86_64__) && !defined(FL_PORTABLE)
#include <immintrin.h>

#define FL_AVX2 __attribute__((target("avx2,bmi,bmi2,pclmul,popcnt")))
#define FL_AVX2_BYTES 32

static inline bool fl_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("pclmul");
}

FL_AVX2 static inline uint64_t fl_avx2_equal(const char *block, char c)
{
    __m256i sought = _mm256_set1_epi8(c), low = _mm256_loadu_si256((const void *)block),
            high = _mm256_loadu_si256((const void *)(block + FL_AVX2_BYTES));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(low, sought)) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(high, sought))
               << FL_AVX2_BYTES;
}

FL_AVX2 static inline uint64_t fl_avx2_parity(uint64_t bits)
{
    return (uint64_t)_mm_cvtsi128_si64(
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0));
}

#define FL_AVX2_OPS ((fl_wide_ops){fl_avx2_equal, fl_avx2_parity})
#else
#define FL_AVX2
#define fl_has_avx2() false
#define FL_AVX2_OPS FL_PLAIN_OPS
#endif

/* The bits of the block at `base` that stand for bytes from `from` and before `to`. */
static inline uint64_t fl_wide_range(size_t base, size_t from, size_t to)
{
    return (from > base ? UINT64_MAX << (from - base) : UINT64_MAX) &
           (to - base < FL_WIDE ? ~(UINT64_MAX << (to - base)) : UINT64_MAX);
}

/* The lowest bit that is set, and all below it. Every bit if none is set. */
static inline uint64_t fl_through_lowest(uint64_t bits)
{
    return bits ^ (bits - 1);
}

#endif
