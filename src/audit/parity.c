#include "audit/parity.h"

#include <stdlib.h>

#include "audit/minhash.h"

/* With fewer, differences cancel each other so often that pairs near the threshold get through. */
#define BITS_PER_SHINGLE 8
/* Sizes of a map in words, which are powers of two. */
#define LEAST_WORDS ((size_t)16)
#define MOST_WORDS ((size_t)32 << 10)

typedef uint64_t word_pair __attribute__((vector_size(16)));

static size_t map_words(const fl_parity *parity)
{
    return parity->words.count / 2;
}

/* The map as folded to `words`. */
static uint64_t *folded(const fl_parity *parity, size_t words)
{
    return parity->words.items + parity->words.count - 2 * words;
}

char *fl_parity_reserve(fl_parity *parity, size_t shingles)
{
    size_t words = LEAST_WORDS;
    while (words < MOST_WORDS && words * 64 < shingles * BITS_PER_SHINGLE)
        words *= 2;
    parity->shingles = shingles;
    parity->words.count = 0;
    FL_RESERVE(parity->words, 2 * words);
    parity->words.count = 2 * words;
    return (char *)parity->words.items;
}

fl_str fl_parity_bytes(const fl_parity *parity)
{
    return (fl_str){(const char *)parity->words.items, map_words(parity) * sizeof(uint64_t)};
}

void fl_parity_fold(fl_parity *parity)
{
    for (size_t half = map_words(parity) / 2; half >= LEAST_WORDS; half /= 2) {
        const uint64_t *from = folded(parity, 2 * half);
        uint64_t *to = folded(parity, half);
        for (size_t i = 0; i < half; i++)
            to[i] = from[i] ^ from[half + i];
    }
}

void fl_parity_make(fl_str text, fl_parity *out)
{
    fl_numbering distinct = {0};
    fl_distinct_shingles(text, &distinct);
    char *bytes = fl_parity_reserve(out, distinct.hashes.count);
    memset(bytes, 0, fl_parity_bytes(out).len);
    size_t mask = map_words(out) - 1;
    for (size_t i = 0; i < distinct.hashes.count; i++) {
        uint64_t hash = distinct.hashes.items[i];
        out->words.items[hash / 64 & mask] ^= (uint64_t)1 << hash % 64;
    }
    fl_parity_fold(out);
    fl_numbering_free(&distinct);
}

/* Of LEAST_WORDS words. On plain x86-64, __builtin_popcountll is a call for each word. */
static size_t differing_bits(const uint64_t *a, const uint64_t *b)
{
    word_pair by_byte = {0}, x, y;
    for (size_t i = 0; i < LEAST_WORDS; i += 2) {
        memcpy(&x, a + i, sizeof x);
        memcpy(&y, b + i, sizeof y);
        x ^= y;
        x -= x >> 1 & 0x5555555555555555;
        x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
        by_byte += (x + (x >> 4)) & 0x0F0F0F0F0F0F0F0F;
    }
    uint64_t sums = by_byte[0] + by_byte[1];
    sums = (sums & 0x00FF00FF00FF00FF) + (sums >> 8 & 0x00FF00FF00FF00FF);
    return sums * 0x0001000100010001 >> 48;
}

static bool differ_in_more(const fl_parity *a, const fl_parity *b, size_t words, size_t most)
{
    const uint64_t *x = folded(a, words), *y = folded(b, words);
    size_t count = 0;
    for (size_t i = 0; i < words && count <= most; i += LEAST_WORDS)
        count += differing_bits(x + i, y + i);
    return count > most;
}

bool fl_parity_refutes(const fl_parity *a, const fl_parity *b, double similarity)
{
    /* How many shingles of a like pair can be in one text only, plus one against rounding. */
    size_t most =
        (size_t)((double)(a->shingles + b->shingles) * (1 - similarity) / (1 + similarity)) + 1;
    size_t words = FL_MIN(map_words(a), map_words(b));
    /* A small fold settles most pairs. */
    return (words >= 4 * LEAST_WORDS && differ_in_more(a, b, words / 4, most)) ||
           differ_in_more(a, b, words, most);
}
