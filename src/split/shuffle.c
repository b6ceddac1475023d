#include "split/shuffle.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"

fl_like fl_like_named(const char *name)
{
    if (!name)
        return FL_LIKE_OURS;
    return strcmp(name, "sklearn") == 0 ? FL_LIKE_SKLEARN : FL_LIKE_DATASETS;
}

/* MT19937, which is numpy.random.RandomState. */

static void twister_start(fl_shuffler *shuffler, uint32_t seed)
{
    uint32_t *words = shuffler->twister.words;
    words[0] = seed;
    for (uint32_t i = 1; i < FL_TWISTER_WORDS; i++)
        words[i] = 1812433253U * (words[i - 1] ^ (words[i - 1] >> 30)) + i;
    shuffler->twister.next = 0;
}

static uint32_t twister_draw(fl_shuffler *shuffler)
{
    uint32_t *words = shuffler->twister.words;
    size_t at = shuffler->twister.next;
    size_t after = (at + 1) % FL_TWISTER_WORDS;
    uint32_t joined = (words[at] & 0x80000000U) | (words[after] & 0x7FFFFFFFU);
    uint32_t word = words[(at + 397) % FL_TWISTER_WORDS] ^ (joined >> 1);
    word ^= (joined & 1) * 0x9908B0DFU;
    words[at] = word;
    shuffler->twister.next = after;

    word ^= word >> 11;
    word ^= (word << 7) & 0x9D2C5680U;
    word ^= (word << 15) & 0xEFC60000U;
    return word ^ (word >> 18);
}

/* Python has the same generator, and stirs the seed's words into a fixed start. */
void fl_python_random_start(fl_shuffler *shuffler, uint64_t seed)
{
    const uint32_t key[] = {(uint32_t)seed, (uint32_t)(seed >> 32)}, key_len = key[1] ? 2 : 1;
    uint32_t *words = shuffler->twister.words;
    twister_start(shuffler, 19650218);
    for (uint32_t round = 0, at = 1; round < 2 * FL_TWISTER_WORDS - 1; round++) {
        uint32_t spread = words[at - 1] ^ (words[at - 1] >> 30), k = round % key_len;
        words[at] = round < FL_TWISTER_WORDS ? (words[at] ^ (spread * 1664525U)) + key[k] + k
                                             : (words[at] ^ (spread * 1566083941U)) - at;
        if (++at == FL_TWISTER_WORDS) {
            words[0] = words[at - 1];
            at = 1;
        }
    }
    words[0] = 0x80000000U;
}

uint32_t fl_python_below(fl_shuffler *shuffler, uint32_t bound)
{
    uint32_t drawn;
    do
        drawn = twister_draw(shuffler) >> __builtin_clz(bound);
    while (drawn >= bound);
    return drawn;
}

/* PCG64 seeded through a SeedSequence, which is numpy.random.default_rng. */

static unsigned __int128 join_halves(uint64_t high, uint64_t low)
{
    return (unsigned __int128)high << 64 | low;
}

static uint32_t scramble(uint32_t value, uint32_t *key, uint32_t multiplier)
{
    value ^= *key;
    *key *= multiplier;
    value *= *key;
    return value ^ (value >> 16);
}

static void expand_seed(uint64_t seed, uint64_t out[4])
{
    uint32_t pool[4] = {(uint32_t)seed, (uint32_t)(seed >> 32), 0, 0};
    uint32_t key = 0x43B0D7E5U;
    for (size_t i = 0; i < 4; i++)
        pool[i] = scramble(pool[i], &key, 0x931E8875U);
    for (size_t from = 0; from < 4; from++) {
        for (size_t to = 0; to < 4; to++) {
            if (to == from)
                continue;
            uint32_t mixed =
                0xCA01F9DDU * pool[to] - 0x4973F715U * scramble(pool[from], &key, 0x931E8875U);
            pool[to] = mixed ^ (mixed >> 16);
        }
    }
    key = 0x8B51F9DDU;
    for (size_t i = 0; i < 4; i++) {
        out[i] = scramble(pool[2 * i % 4], &key, 0x58F38DEDU);
        out[i] |= (uint64_t)scramble(pool[(2 * i + 1) % 4], &key, 0x58F38DEDU) << 32;
    }
}

static void pcg_step(fl_shuffler *shuffler)
{
    shuffler->pcg.state *= join_halves(0x2360ED051FC65DA4U, 0x4385DF649FCCF645U);
    shuffler->pcg.state += shuffler->pcg.increment;
}

static void pcg_start(fl_shuffler *shuffler, uint64_t seed)
{
    uint64_t words[4];
    expand_seed(seed, words);
    shuffler->pcg.increment = join_halves(words[2], words[3]) << 1 | 1;
    shuffler->pcg.state = shuffler->pcg.increment + join_halves(words[0], words[1]);
    shuffler->pcg.has_spare = false;
    pcg_step(shuffler);
}

static uint32_t pcg_draw(fl_shuffler *shuffler)
{
    shuffler->pcg.has_spare = !shuffler->pcg.has_spare;
    if (!shuffler->pcg.has_spare)
        return shuffler->pcg.spare;
    pcg_step(shuffler);
    uint64_t folded = (uint64_t)(shuffler->pcg.state >> 64) ^ (uint64_t)shuffler->pcg.state;
    unsigned turn = (unsigned)(shuffler->pcg.state >> 122);
    uint64_t word = folded >> turn | folded << (-turn & 63);
    shuffler->pcg.spare = (uint32_t)(word >> 32);
    return (uint32_t)word;
}

bool fl_shuffler_start(fl_shuffler *shuffler, fl_like like, uint64_t seed, fl_error *err)
{
    shuffler->like = like;
    if (like == FL_LIKE_OURS)
        shuffler->ours = (fl_random){seed};
    else if (like == FL_LIKE_DATASETS)
        pcg_start(shuffler, seed);
    else if (seed <= UINT32_MAX)
        twister_start(shuffler, (uint32_t)seed);
    else
        return fl_fail(err, FL_BAD_INPUT,
                       "scikit-learn takes seeds up to %" PRIu32 ", and --seed is %" PRIu64,
                       UINT32_MAX, seed);
    return true;
}

double fl_shuffler_fraction(fl_shuffler *shuffler)
{
    uint64_t word;
    if (shuffler->like == FL_LIKE_OURS) {
        word = fl_random_next(&shuffler->ours);
    } else {
        word = pcg_draw(shuffler);
        word |= (uint64_t)pcg_draw(shuffler) << 32;
    }
    return (double)(word >> 11) * 0x1p-53;
}

/* From 0 to `most`, which is above 0. */
static uint32_t draw_masked(fl_shuffler *shuffler, uint32_t most)
{
    if (shuffler->like == FL_LIKE_OURS)
        return (uint32_t)fl_random_below(&shuffler->ours, (uint64_t)most + 1);
    uint32_t mask = UINT32_MAX >> __builtin_clz(most);
    for (;;) {
        uint32_t word =
            shuffler->like == FL_LIKE_SKLEARN ? twister_draw(shuffler) : pcg_draw(shuffler);
        if ((word & mask) <= most)
            return word & mask;
    }
}

/* From 0 to `most` by Lemire's method, which Generator.choice uses in place of masking. */
static uint32_t draw_scaled(fl_shuffler *shuffler, uint32_t most)
{
    if (most == 0)
        return 0;
    uint32_t bound = most + 1;
    for (;;) {
        uint64_t scaled = (uint64_t)pcg_draw(shuffler) * bound;
        if ((uint32_t)scaled >= -bound % bound)
            return (uint32_t)(scaled >> 32);
    }
}

static void swap(uint32_t *items, uint32_t a, uint32_t b)
{
    uint32_t held = items[a];
    items[a] = items[b];
    items[b] = held;
}

void fl_shuffle(fl_shuffler *shuffler, uint32_t *items, uint32_t count)
{
    for (uint32_t left = count; left > 1; left--)
        swap(items, left - 1, draw_masked(shuffler, left - 1));
}

static void choose_by_floyd(fl_shuffler *shuffler, uint32_t *items, uint32_t count, uint32_t wanted)
{
    bool *taken = fl_calloc(count, sizeof *taken);
    for (uint32_t last = count - wanted; last < count; last++) {
        uint32_t drawn = draw_scaled(shuffler, last);
        taken[taken[drawn] ? last : drawn] = true;
    }
    /* NumPy goes on to shuffle its choice. Only the draws matter to what follows. */
    for (uint32_t left = wanted; left > 1; left--)
        draw_scaled(shuffler, left - 1);
    for (uint32_t i = 0, front = 0; i < count; i++)
        if (taken[i])
            swap(items, front++, i);
    free(taken);
}

void fl_shuffle_choose(fl_shuffler *shuffler, uint32_t *items, uint32_t count, uint32_t wanted)
{
    if (shuffler->like != FL_LIKE_DATASETS) {
        fl_shuffle(shuffler, items, count);
    } else if (count <= 10000 || wanted <= count / 50) {
        choose_by_floyd(shuffler, items, count, wanted);
    } else {
        for (uint32_t left = count; left > count - wanted; left--)
            swap(items, left - 1, draw_scaled(shuffler, left - 1));
        for (uint32_t i = 0; i < wanted; i++)
            swap(items, i, count - wanted + i);
    }
}

uint64_t *fl_permutation(fl_like like, uint64_t seed, uint64_t count, fl_error *err)
{
    fl_shuffler shuffler;
    if (!fl_shuffler_start(&shuffler, like, seed, err))
        return NULL;
    if (count >= UINT32_MAX) {
        fl_error_set(err, FL_BAD_INPUT, "%s rows are too many to shuffle; the limit is %s",
                     fl_grouped(count).text, fl_grouped(UINT32_MAX - 1).text);
        return NULL;
    }
    uint64_t *order = fl_calloc(count, sizeof *order);
    for (uint64_t i = 0; i < count; i++)
        order[i] = i;
    for (uint64_t left = count; left > 1; left--) {
        uint32_t other = draw_masked(&shuffler, (uint32_t)left - 1);
        uint64_t held = order[other];
        order[other] = order[left - 1];
        order[left - 1] = held;
    }
    return order;
}
