#include "stage/steps/ranking.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "value/compare.h"

#define TOP_BIT ((uint64_t)1 << 63)

typedef struct {
    const fl_value *keys;
    bool descending;
} ranking;

static int compare_places(const void *a, const void *b, void *context)
{
    const ranking *r = context;
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    const fl_value *x = &r->keys[first], *y = &r->keys[second];
    int order = r->descending && x->kind != FL_NULL && y->kind != FL_NULL ? fl_value_compare(y, x)
                                                                          : fl_value_compare(x, y);
    return order ? order : first < second ? -1 : 1;
}

/* Of two keys of one kind, the less never has the greater prefix. Nor has it among numbers that are
 * taken `as_reals`. */
static uint64_t prefix_of(const fl_value *key, bool as_reals)
{
    if (as_reals) {
        fl_value real = fl_double(fl_value_real(key) + 0.0); /* which makes -0 into 0 */
        return isnan(real.real)         ? UINT64_MAX
               : real.natural & TOP_BIT ? ~real.natural
                                        : real.natural | TOP_BIT;
    }
    if (key->kind == FL_TEXT)
        return __builtin_bswap64(fl_str_word((fl_str){key->text, FL_MIN(key->len, 8)}));
    return key->kind == FL_BOOL ? key->boolean : key->natural ^ TOP_BIT;
}

/* Gives each key that is not null a word: as much of its prefix as fits above its place. Returns
 * how many; 0 if the keys have no prefixes. */
static size_t make_words(ranking r, size_t count, unsigned place_bits, uint64_t *words)
{
    unsigned kinds = 0, reals = 1U << FL_INT | 1U << FL_DOUBLE;
    for (size_t i = 0; i < count; i++)
        kinds |= r.keys[i].kind ? 1U << r.keys[i].kind : 0;
    bool as_reals = kinds == reals || kinds == 1U << FL_DOUBLE;
    if (!as_reals && kinds != 1U << FL_INT && kinds != 1U << FL_BOOL && kinds != 1U << FL_TEXT)
        return 0;
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        if (r.keys[i].kind == FL_NULL)
            continue;
        words[i] = prefix_of(&r.keys[i], as_reals) ^ (r.descending ? UINT64_MAX : 0);
        least = FL_MIN(least, words[i]);
        most = FL_MAX(most, words[i]);
    }
    unsigned spare = (unsigned)__builtin_clzll((most - least) | 1),
             cut = place_bits - FL_MIN(spare, place_bits);
    size_t made = 0;
    for (size_t i = 0; i < count; i++)
        if (r.keys[i].kind != FL_NULL)
            words[made++] = (words[i] - least) >> cut << place_bits | i;
    return made;
}

/* A stable radix sort, by the bits from `first_bit` up. */
static void sort_words(uint64_t *words, size_t count, unsigned first_bit)
{
    enum { BITS = 11, BINS = 1 << BITS };
    uint64_t *spare = fl_calloc(count, sizeof *spare), *from = words, *to = spare, used = 0;
    for (size_t i = 0; i < count; i++)
        used |= words[i];
    for (unsigned bit = first_bit; bit < 64 && used >> bit; bit += BITS) {
        size_t starts[BINS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> bit) % BINS + 1]++;
        for (size_t bin = 1; bin < BINS; bin++)
            starts[bin] += starts[bin - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i] >> bit) % BINS]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != words)
        memcpy(words, from, count * sizeof *words);
    free(spare);
}

static void sort_unless_sorted(ranking *r, uint64_t *places, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (compare_places(&places[i - 1], &places[i], r) > 0) {
            qsort_r(places, count, sizeof *places, compare_places, r);
            return;
        }
    }
}

uint64_t *fl_rank_keys(const fl_value *keys, size_t count, bool descending)
{
    ranking r = {keys, descending};
    uint64_t *order = fl_calloc(count, sizeof *order);
    unsigned place_bits = 64 - (unsigned)__builtin_clzll(count | 1);
    size_t ranked = make_words(r, count, place_bits, order);
    sort_words(order, ranked, place_bits);
    for (size_t first = 0, end = 0; first < ranked; first = end) {
        for (uint64_t prefix = order[first] >> place_bits;
             end < ranked && order[end] >> place_bits == prefix; end++)
            order[end] -= prefix << place_bits;
        sort_unless_sorted(&r, order + first, end - first);
    }
    for (size_t i = 0, next = ranked; next < count; i++)
        if (ranked == 0 || keys[i].kind == FL_NULL)
            order[next++] = i;
    sort_unless_sorted(&r, order + ranked, count - ranked);
    return order;
}
