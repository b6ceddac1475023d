#include "audit/minhash.h"

#include <math.h>
#include <stdlib.h>

#include "audit/duplicates.h"
#include "base/tables/hash.h"
#include "base/utf8.h"

#define GRAM 5

void fl_shingle(fl_str text, fl_shingles *out)
{
    enum { BITS = 21, HIGH_BITS = BITS * GRAM - 64 };
    out->count = 0;
    FL_RESERVE(*out, FL_MAX(text.len, 1));
    uint64_t low = 0, high = 0, *hashes = out->items; /* the last characters, each plus one */
    size_t seen = 0;
    for (size_t at = 0; at < text.len;) {
        uint32_t code = (unsigned char)text.ptr[at];
        if (FL_LIKELY(code < 0x80)) {
            at++;
        } else {
            size_t next = at;
            code = fl_utf8_next_wide(text, &next);
            at = next;
        }
        high = (high << BITS | low >> (64 - BITS)) & (((uint64_t)1 << HIGH_BITS) - 1);
        low = low << BITS | (code + 1);
        hashes[seen++] = fl_hash_mix(low ^ high * FL_GOLDEN_GAMMA);
    }
    size_t partial = seen ? FL_MIN(seen, GRAM) - 1 : 0;
    out->count = seen - partial;
    memmove(hashes, hashes + partial, out->count * sizeof *hashes);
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
    const uint64_t *hashes = shingles->items, *end = hashes + shingles->count;
    for (const uint64_t *hash = hashes; hash < end; hash++)
        least[*hash % FL_SKETCH_SIZE] = FL_MIN(least[*hash % FL_SKETCH_SIZE], *hash >> 16);
    for (uint64_t round = 1, filled = 0; hashes < end; round++) {
        while (filled < FL_SKETCH_SIZE && least[filled] != UINT64_MAX)
            filled++;
        if (filled == FL_SKETCH_SIZE)
            break;
        for (const uint64_t *shingle = hashes; shingle < end; shingle++) {
            uint64_t hash = fl_hash_mix(*shingle + round), *bin = &least[hash % FL_SKETCH_SIZE];
            *bin = FL_MIN(*bin, round << 48 | hash >> 16);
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
