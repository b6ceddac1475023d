/* Finds bytes sixteen at a time. Each function gives a mask with bit i set for byte i.
 * Defining FL_PORTABLE selects the plain C twins on every machine. */
#ifndef FL_BASE_SCAN_H
#define FL_BASE_SCAN_H

#include "base/str.h"

#define FL_BLOCK 16

static inline unsigned fl_portable_equal(const char *block, char c)
{
    unsigned mask = 0;
    for (unsigned i = 0; i < FL_BLOCK; i++)
        mask |= (unsigned)(block[i] == c) << i;
    return mask;
}

static inline unsigned fl_portable_same(const char *block, const char *other)
{
    unsigned mask = 0;
    for (unsigned i = 0; i < FL_BLOCK; i++)
        mask |= (unsigned)(block[i] == other[i]) << i;
    return mask;
}

static inline unsigned fl_portable_any(const char *block, char a, char b, char c)
{
    return fl_portable_equal(block, a) | fl_portable_equal(block, b) | fl_portable_equal(block, c);
}

static inline unsigned fl_portable_below(const char *block, signed char limit)
{
    unsigned mask = 0;
    for (unsigned i = 0; i < FL_BLOCK; i++)
        mask |= (unsigned)((signed char)block[i] < limit) << i;
    return mask;
}

static inline unsigned fl_portable_letters(const char *block)
{
    unsigned mask = 0;
    for (unsigned i = 0; i < FL_BLOCK; i++)
        mask |= (unsigned)((unsigned char)((block[i] | 0x20) - 'a') < 26) << i;
    return mask;
}

static inline unsigned fl_portable_digits(const char *block)
{
    unsigned mask = 0;
    for (unsigned i = 0; i < FL_BLOCK; i++)
        mask |= (unsigned)fl_is_digit(block[i]) << i;
    return mask;
}

/* What JSON escapes: quotes, backslashes and control characters. */
static inline unsigned fl_portable_escaped(const char *block)
{
    return fl_portable_any(block, '"', '\\', '"') |
           (fl_portable_below(block, ' ') & ~fl_portable_below(block, 0));
}

#if defined(__SSE2__) && !defined(FL_PORTABLE)
#include <emmintrin.h>

static inline unsigned fl_block_equal(const char *block, char c)
{
    __m128i bytes = _mm_loadu_si128((const void *)block);
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)));
}

static inline unsigned fl_block_same(const char *block, const char *other)
{
    return (unsigned)_mm_movemask_epi8(
        _mm_cmpeq_epi8(_mm_loadu_si128((const void *)block), _mm_loadu_si128((const void *)other)));
}

static inline unsigned fl_block_any(const char *block, char a, char b, char c)
{
    __m128i bytes = _mm_loadu_si128((const void *)block);
    return (unsigned)_mm_movemask_epi8(
        _mm_or_si128(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)),
                                  _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b))),
                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c))));
}

/* Bytes count as signed, so those outside ASCII are below any limit from 0. */
static inline unsigned fl_block_below(const char *block, signed char limit)
{
    __m128i bytes = _mm_loadu_si128((const void *)block);
    return (unsigned)_mm_movemask_epi8(_mm_cmplt_epi8(bytes, _mm_set1_epi8((char)limit)));
}
/* ASCII letters. */
static inline unsigned fl_block_letters(const char *block)
{
    __m128i lower = _mm_or_si128(_mm_loadu_si128((const void *)block), _mm_set1_epi8(0x20));
    __m128i from_least = _mm_add_epi8(lower, _mm_set1_epi8(128 - 'a'));
    return (unsigned)_mm_movemask_epi8(_mm_cmplt_epi8(from_least, _mm_set1_epi8(26 - 128)));
}

static inline unsigned fl_block_digits(const char *block)
{
    __m128i from_least =
        _mm_add_epi8(_mm_loadu_si128((const void *)block), _mm_set1_epi8(128 - '0'));
    return (unsigned)_mm_movemask_epi8(_mm_cmplt_epi8(from_least, _mm_set1_epi8(10 - 128)));
}

static inline unsigned fl_block_escaped(const char *block)
{
    __m128i bytes = _mm_loadu_si128((const void *)block);
    /* Flipping bit 1 puts the quote just above the control characters, and the space beyond it. */
    __m128i flipped = _mm_xor_si128(bytes, _mm_set1_epi8(2 - 128));
    return (unsigned)_mm_movemask_epi8(
        _mm_or_si128(_mm_cmplt_epi8(flipped, _mm_set1_epi8(' ' + 1 - 128)),
                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))));
}

#else
#define fl_block_digits fl_portable_digits
#define fl_block_escaped fl_portable_escaped
#define fl_block_any fl_portable_any
#define fl_block_letters fl_portable_letters
#define fl_block_equal fl_portable_equal
#define fl_block_same fl_portable_same
#define fl_block_below fl_portable_below
#endif

/* The first of three bytes at or after `at`, or `end`. */
static inline const char *fl_scan_for(const char *at, const char *end, char a, char b, char c)
{
    for (; end - at >= FL_BLOCK; at += FL_BLOCK) {
        unsigned mask = fl_block_any(at, a, b, c);
        if (mask)
            return at + __builtin_ctz(mask);
    }
    while (at < end && *at != a && *at != b && *at != c)
        at++;
    return at;
}

#endif
