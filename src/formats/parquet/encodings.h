/* Parquet's encodings, decoded a value at a time, so that a page costs no more memory than its
 * bytes. Each call gives false if those run out. */
#ifndef FL_FORMATS_PARQUET_ENCODINGS_H
#define FL_FORMATS_PARQUET_ENCODINGS_H

#include "base/str.h"
#include "formats/columnar/bytes.h"
#include "formats/parquet/metadata.h"

/* The RLE and bit-packed hybrid. Start it with (pq_runs){bytes, width}. */
typedef struct {
    fl_str rest;
    unsigned width;
    uint64_t left; /* in this run */
    uint32_t value;
    /* Empty in a run of one value. Else it reaches to the end of `rest`, so that words can be read.
     */
    fl_str packed;
    size_t bit;
} pq_runs;

bool pq_runs_refill(pq_runs *runs);

/* `width` bits from `bit` on, at most 56. Those past the end are 0. */
static inline uint64_t pq_bits(fl_str bytes, size_t bit, unsigned width)
{
    size_t at = FL_MIN(bit / 8, bytes.len);
    uint64_t word = FL_LIKELY(bytes.len - at >= 8)
                        ? fl_little_endian(bytes.ptr + at, 8)
                        : fl_little_endian(bytes.ptr + at, bytes.len - at);
    return word >> bit % 8 & (((uint64_t)1 << width) - 1);
}

static inline bool pq_runs_next(pq_runs *runs, uint32_t *out)
{
    if (runs->left == 0 && !pq_runs_refill(runs))
        return false;
    runs->left--;
    *out = runs->packed.len ? (uint32_t)pq_bits(runs->packed, runs->bit, runs->width) : runs->value;
    runs->bit += runs->width;
    return true;
}

bool pq_runs_skip(pq_runs *runs, uint64_t count);
/* Takes runs that have their length before them off `*bytes`. */
bool pq_runs_take(fl_str *bytes, unsigned width, pq_runs *out);

typedef struct {
    fl_str rest, widths, packed;
    uint64_t miniblocks, miniblock_size, total, taken, left;
    uint64_t value, least;
    unsigned width;
    size_t bit;
} pq_deltas;

/* Among plain texts, each length tells where the next is, which no processor can guess. */
static inline void pq_prefetch_texts(fl_str rest)
{
    enum { AHEAD = 2048, LINE = 64 };
    for (size_t at = AHEAD; at < AHEAD + 4 * LINE && rest.len > AHEAD + 4 * LINE; at += LINE)
        __builtin_prefetch(rest.ptr + at);
}

/* The values of one page. Free `joined` at the end. */
typedef struct {
    int encoding;
    const pq_node *leaf;
    fl_str rest;
    size_t index;
    pq_runs runs;
    pq_deltas numbers, prefixes;
    char word[8];
    fl_buf joined;
} pq_values;

FL_MUST_USE bool pq_values_start(pq_values *values, const pq_node *leaf, int64_t encoding,
                                 fl_str bytes, fl_error *err);
/* The value's plain bytes, without a length. They last until the next call. Not for a dictionary's
 * indices, which come from `runs`. */
bool pq_values_next(pq_values *values, fl_str *out);
/* Passes values of any encoding. */
bool pq_values_skip(pq_values *values, uint64_t count);
/* Text borrows from `bytes`. */
bool pq_value_of(const pq_node *leaf, fl_str bytes, fl_arena *arena, fl_value *out);

#endif
