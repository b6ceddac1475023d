#include "audit/minhash.h"

#include <math.h>
#include <stdlib.h>

#include "audit/duplicates.h"
#include "base/tables/hash.h"
#include "base/utf8.h"

#define GRAM 5

void fl_shingle(fl_str text, fl_shingles *out)
{
    unsigned __int128 window = 0, mask = ((unsigned __int128)1 << (21 * GRAM)) - 1;
    out->count = 0;
    FL_RESERVE(*out, text.len + 1);
    for (size_t at = 0, seen = 1; at < text.len; seen++) {
        window = (window << 21 | (fl_utf8_next(text, &at) + 1)) & mask;
        if (seen >= GRAM || at == text.len)
            out->items[out->count++] =
                fl_hash_mix((uint64_t)window ^ (uint64_t)(window >> 64) * FL_GOLDEN_GAMMA);
    }
}

void fl_distinct_shingles(fl_str text, fl_numbering *out)
{
    fl_shingles shingles = {0};
    fl_shingle(text, &shingles);
    /* Growing costs least while the table is empty. A long text may be all repeats. */
    while (out->slot_count < 3 * FL_MIN(shingles.count, (size_t)1 << 14))
        fl_numbering_grow(out);
    for (size_t i = 0; i < shingles.count; i++)
        fl_numbering_add(out, shingles.items[i]);
    free(shingles.items);
}

/* Each round throws every shingle into one bin, which keeps its least; later rounds fill only the
 * bins that are still empty. That costs about one hash a shingle, where classic MinHash costs one
 * for each bin. A byte of each minimum is enough to tell most of them apart. */
void fl_sketch(const fl_shingles *shingles, char sketch[FL_SKETCH_SIZE])
{
    uint64_t least[FL_SKETCH_SIZE];
    memset(least, 0xFF, sizeof least);
    for (uint64_t round = 0, filled = 0; filled < FL_SKETCH_SIZE && shingles->count > 0; round++) {
        for (size_t i = 0; i < shingles->count; i++) {
            uint64_t hash = round ? fl_hash_mix(shingles->items[i] + round) : shingles->items[i];
            uint64_t *bin = &least[hash % FL_SKETCH_SIZE], value = round << 48 | hash >> 16;
            filled += *bin == UINT64_MAX;
            *bin = FL_MIN(*bin, value);
        }
    }
    for (size_t i = 0; i < FL_SKETCH_SIZE; i++)
        sketch[i] = (char)least[i];
}

size_t fl_band_width(double similarity)
{
    size_t width = 8;
    while (width > 1 &&
           pow(1 - pow(similarity, (double)width), floor(FL_SKETCH_SIZE / (double)width)) > 0.02)
        width--;
    return width;
}

double fl_similarity(fl_str a, fl_str b)
{
    fl_shingles shingles = {0};
    fl_numbering all = {0};
    fl_distinct_shingles(a, &all);
    size_t in_first = all.hashes.count, shared = 0;
    bool *counted = fl_calloc(in_first, sizeof *counted);
    fl_shingle(b, &shingles);
    for (size_t i = 0; i < shingles.count; i++) {
        uint32_t number = fl_numbering_add(&all, shingles.items[i]);
        if (number < in_first && !counted[number])
            shared += counted[number] = true;
    }
    double similarity = all.hashes.count ? (double)shared / (double)all.hashes.count : 0;
    free(counted);
    free(shingles.items);
    fl_numbering_free(&all);
    return similarity;
}
