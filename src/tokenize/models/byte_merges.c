#include "tokenize/models/byte_merges.h"

#include <stdlib.h>

#include "base/tables/pages.h"
#include "base/wide.h"
#include "tokenize/text.h"
#include "tokenize/tokenizer.h"

/* Two ids and a rank fill a slot. */
#define ID_BITS 21
#define RANK_BITS 22
#define NO_RANK ((1U << RANK_BITS) - 1)
#define NO_PAIR (((uint64_t)1 << 2 * ID_BITS) - 1)
#define PLACE_BITS 8
#define NO_ORDER (NO_RANK << PLACE_BITS)
/* Above every order: no token holds these two bytes side by side. */
#define APART (1U << 31)
#define LANES 8

/* The pairs are in a perfect hash table, so a look-up reads one slot and takes no branch. Each
 * bucket of a few pairs has a pilot, which was chosen to send them all to free slots. */
struct tk_byte_merges {
    size_t size;
    uint64_t *slots; /* a pair, and below it the rank */
    uint8_t *pilots;
    uint32_t *joined; /* by rank */
    uint64_t slot_count, bucket_count;
    /* Most vocabularies number their tokens in the order of the merges, which saves a load. */
    bool ids_follow_ranks;
    uint32_t byte_ids[256];
    uint32_t byte_orders[256][256];
};

static inline uint64_t pair_of(uint32_t left, uint32_t right)
{
    return (uint64_t)left << ID_BITS | right;
}

static inline size_t bucket_of(const tk_byte_merges *self, uint64_t pair)
{
    return (size_t)((pair * FL_GOLDEN_GAMMA >> 32) * self->bucket_count >> 32);
}

static inline size_t slot_of(const tk_byte_merges *self, uint64_t pair, uint64_t pilot)
{
    uint64_t mixed = (pair * FL_GOLDEN_GAMMA ^ pilot * 0x94D049BB133111EBU) * 0xBF58476D1CE4E5B9U;
    return (size_t)((mixed >> 32) * self->slot_count >> 32);
}

/* A pair, and the one slot that may hold it. */
typedef struct {
    uint64_t pair;
    const uint64_t *slot;
} look_up;

static inline look_up start_look_up(const tk_byte_merges *self, uint64_t pair)
{
    const uint64_t *slot = self->slots + slot_of(self, pair, self->pilots[bucket_of(self, pair)]);
    __builtin_prefetch(slot);
    return (look_up){pair, slot};
}

static inline uint32_t order_of(look_up started)
{
    uint64_t rank = *started.slot ^ started.pair << RANK_BITS;
    return (uint32_t)FL_MIN(rank, NO_RANK) << PLACE_BITS;
}

/* False if no pilot suits. */
static bool place_bucket(tk_byte_merges *self, size_t bucket, const uint64_t *entries, size_t count)
{
    for (unsigned pilot = 0; pilot <= UINT8_MAX; pilot++) {
        size_t placed = 0;
        for (uint64_t *slot;
             placed < count &&
             *(slot = &self->slots[slot_of(self, entries[placed] >> RANK_BITS, pilot)]) ==
                 UINT64_MAX;)
            *slot = entries[placed++];
        self->pilots[bucket] = (uint8_t)pilot;
        if (placed == count)
            return true;
        while (placed-- > 0)
            self->slots[slot_of(self, entries[placed] >> RANK_BITS, pilot)] = UINT64_MAX;
    }
    return false;
}

static uint64_t pair_in(const tk_merge *merge)
{
    return pair_of((uint32_t)((merge->pair - 1) >> 32), (uint32_t)(merge->pair - 1));
}

/* The largest buckets go first, while most slots are free. */
static bool place_pairs(tk_byte_merges *self, const tk_merges *merges)
{
    uint32_t *starts = fl_calloc(self->bucket_count + 1, sizeof *starts), most = 0;
    uint64_t *entries = fl_calloc(merges->count, sizeof *entries);
    const tk_merge *end = merges->slots + merges->mask + 1;
    for (const tk_merge *merge = merges->slots; merge < end; merge++)
        starts[bucket_of(self, pair_in(merge))] += merge->pair != 0;
    for (size_t i = 0; i < self->bucket_count; i++)
        starts[i + 1] += starts[i];
    for (const tk_merge *merge = merges->slots; merge < end; merge++)
        if (merge->pair)
            entries[--starts[bucket_of(self, pair_in(merge))]] =
                pair_in(merge) << RANK_BITS | merge->rank;
    for (size_t i = 0; i < self->bucket_count; i++)
        most = FL_MAX(most, starts[i + 1] - starts[i]);
    memset(self->slots, 0xFF, self->slot_count * sizeof *self->slots);
    bool ok = most <= UINT8_MAX;
    for (; ok && most > 0; most--)
        for (size_t i = 0; ok && i < self->bucket_count; i++)
            ok = starts[i + 1] - starts[i] != most ||
                 place_bucket(self, i, entries + starts[i], most);
    free(starts);
    free(entries);
    return ok;
}

/* False if a byte has no token. */
static bool pair_bytes(tk_byte_merges *self, const tk_model *model)
{
    unsigned char byte_of[FL_COUNT(model->character_ids)] = {0};
    for (unsigned byte = 0; byte < 256; byte++) {
        uint32_t code = tk_byte_character((unsigned char)byte);
        byte_of[code] = (unsigned char)byte;
        if ((self->byte_ids[byte] = model->character_ids[code]) == FL_NO_TOKEN)
            return false;
        for (size_t next = 0; next < 256; next++)
            self->byte_orders[byte][next] = APART;
    }
    for (size_t i = 0; i < model->vocabulary.count; i++) {
        fl_str token = tk_key_text(model->vocabulary.tokens[i]);
        for (size_t at = 0, start = 0, before = 0; at < token.len; start = at) {
            size_t byte = byte_of[tk_next_code(token, &at) % FL_COUNT(byte_of)];
            if (start > 0 && self->byte_orders[before][byte] == APART)
                self->byte_orders[before][byte] = order_of(
                    start_look_up(self, pair_of(self->byte_ids[before], self->byte_ids[byte])));
            before = byte;
        }
    }
    return true;
}

/* False if two merges have one rank. */
static bool note_joined(tk_byte_merges *self, const tk_merges *merges)
{
    const tk_merge *end = merges->slots + merges->mask + 1;
    for (const tk_merge *merge = merges->slots; merge < end; merge++) {
        if (!merge->pair)
            continue;
        if (self->joined[merge->rank])
            return false;
        self->joined[merge->rank] = merge->joined;
    }
    self->ids_follow_ranks = true;
    for (const tk_merge *merge = merges->slots; merge < end; merge++)
        self->ids_follow_ranks &= !merge->pair | (merge->joined == self->joined[0] + merge->rank);
    return true;
}

/* Where two tokens have one id, a merge may join bytes that no token holds. */
static bool has_distinct_ids(const tk_model *model)
{
    for (size_t i = 0; i < model->vocabulary.count; i++) {
        tk_key token = model->vocabulary.tokens[i];
        if (!fl_str_eq(model->spellings.items[token.value], tk_key_text(token)))
            return false;
    }
    return true;
}

tk_byte_merges *tk_byte_merges_new(const tk_model *model)
{
    const tk_merges *merges = &model->merges;
    if (merges->count == 0 || model->prefix.len || model->suffix.len ||
        model->spellings.count >= ((size_t)1 << ID_BITS) - 1 || !has_distinct_ids(model))
        return NULL;
    size_t ranks = 0, slots = merges->count * 3 / 2 + 64, buckets = merges->count / 2 + 1;
    for (size_t i = 0; i <= merges->mask; i++)
        ranks = FL_MAX(ranks, merges->slots[i].rank + (size_t)1);
    if (ranks > NO_RANK)
        return NULL;
    size_t size =
        sizeof(tk_byte_merges) + slots * sizeof(uint64_t) + ranks * sizeof(uint32_t) + buckets;
    tk_byte_merges *self = fl_pages_new(size);
    self->size = size;
    self->slot_count = slots;
    self->bucket_count = buckets;
    self->slots = (uint64_t *)(self + 1);
    self->joined = (uint32_t *)(self->slots + slots);
    self->pilots = (uint8_t *)(self->joined + ranks);
    if (note_joined(self, merges) && place_pairs(self, merges) && pair_bytes(self, model))
        return self;
    tk_byte_merges_free(self);
    return NULL;
}

void tk_byte_merges_free(tk_byte_merges *merges)
{
    if (merges)
        fl_pages_free(merges, merges->size);
}

void tk_merging_add(tk_merging *merging, const tk_byte_merges *merges, fl_str word)
{
    const unsigned char *bytes = (const unsigned char *)word.ptr;
    size_t first = merging->used, start = first, runs = merging->run_count;
    for (size_t i = 0, cell = first; i < word.len; i++, cell++) {
        bool is_last = i + 1 == word.len;
        uint32_t order = merges->byte_orders[bytes[i]][bytes[i + !is_last]] | (is_last ? APART : 0);
        size_t ends = order / APART;
        merging->ids[cell] = merges->byte_ids[bytes[i]];
        merging->next[cell] = (uint16_t)(cell + 1);
        merging->previous[cell] = (uint16_t)(cell - 1);
        merging->orders[cell] = order | (uint32_t)i;
        merging->runs[runs] =
            (struct tk_run){(uint16_t)first, (uint16_t)start, (uint16_t)(cell + 1)};
        runs += ends & (cell > start);
        start += (cell + 1 - start) & -ends;
    }
    merging->used += word.len;
    merging->run_count = runs;
}

/* Reads up to 2 * LANES past the end. The compiler makes vectors of these loops. */
FL_INLINE uint32_t least_order(const uint32_t *orders, size_t count)
{
    static const uint32_t masks[4 * LANES] = {[2 * LANES... 4 * LANES - 1] = UINT32_MAX};
    size_t whole = (count - 1) & ~(size_t)(2 * LANES - 1);
    const uint32_t *mask = masks + 2 * LANES - (count - whole), *last = orders + whole;
    uint32_t lanes[LANES], least = UINT32_MAX;
    for (size_t i = 0; i < LANES; i++)
        lanes[i] = FL_MIN(last[i] | mask[i], last[LANES + i] | mask[LANES + i]);
    for (; orders < last; orders += 2 * LANES) {
        for (size_t i = 0; i < LANES; i++) {
            uint32_t lesser = FL_MIN(orders[i], orders[LANES + i]);
            lanes[i] = FL_MIN(lanes[i], lesser);
        }
    }
    for (size_t i = 0; i < LANES; i++)
        least = FL_MIN(least, lanes[i]);
    return least;
}

/* A merge that waits for the orders of the new token and of the one before it. */
typedef struct {
    look_up left, right;
    uint16_t before, at, word;
} started_merge;

/* A run's edge is written to as if it had a neighbour. That cell is the last token of the run
 * before, or no token, so it has no merge either way. */
FL_INLINE started_merge start_merge(tk_merging *m, const tk_byte_merges *merges, struct tk_run run,
                                    uint32_t order)
{
    uint32_t rank = order >> PLACE_BITS, place = order & ((1U << PLACE_BITS) - 1),
             id = merges->ids_follow_ranks ? merges->joined[0] + rank : merges->joined[rank];
    size_t at = run.word + place, gone = m->next[at], after = m->next[gone],
           before = m->previous[at];
    uint64_t left = pair_of(m->ids[before], id) | (NO_PAIR & -(uint64_t)(at == run.start)),
             right = pair_of(id, m->ids[after]) | (NO_PAIR & -(uint64_t)(after == run.end));
    m->ids[at] = id;
    m->next[at] = (uint16_t)after;
    m->previous[after] = (uint16_t)at;
    m->orders[gone] = NO_ORDER;
    return (started_merge){start_look_up(merges, left), start_look_up(merges, right),
                           (uint16_t)before, (uint16_t)at, run.word};
}

FL_INLINE void finish_merge(tk_merging *m, const started_merge *merge)
{
    m->orders[merge->at] = order_of(merge->right) | (uint8_t)(merge->at - merge->word);
    m->orders[merge->before] = order_of(merge->left) | (uint8_t)(merge->before - merge->word);
}

/* Each round finds every run's next merge, drops the runs that have none, and then merges. */
FL_INLINE void take_turns(tk_merging *restrict merging, const tk_byte_merges *restrict merges)
{
    uint32_t chosen[FL_COUNT(merging->runs) / 2 + 1];
    started_merge started[32];
    merging->ids[0] = merging->ids[merging->used] = 0;
    for (size_t count = merging->run_count, kept; count > 0; count = kept) {
        kept = 0;
        for (size_t i = 0; i < count; i++) {
            struct tk_run run = merging->runs[i];
            merging->runs[kept] = run;
            chosen[kept] = least_order(merging->orders + run.start, (size_t)(run.end - run.start));
            kept += chosen[kept] < NO_ORDER;
        }
        for (size_t first = 0; first < kept; first += FL_COUNT(started)) {
            size_t some = FL_MIN(kept - first, FL_COUNT(started));
            for (size_t i = 0; i < some; i++)
                started[i] =
                    start_merge(merging, merges, merging->runs[first + i], chosen[first + i]);
            for (size_t i = 0; i < some; i++)
                finish_merge(merging, &started[i]);
        }
    }
}

FL_AVX2 static void take_turns_with_avx2(tk_merging *merging, const tk_byte_merges *merges)
{
    take_turns(merging, merges);
}

void tk_merging_finish(tk_merging *merging, const tk_byte_merges *merges)
{
    if (fl_has_avx2())
        take_turns_with_avx2(merging, merges);
    else
        take_turns(merging, merges);
}
