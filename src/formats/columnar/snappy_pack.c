/* The input is cut into blocks, which share nothing. Each search for a match waits on the one
 * before, and no branch can guess its result, so several blocks are searched in step without
 * branches. Their matches are written afterwards. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/scan.h"
#include "formats/columnar/bytes.h"
#include "formats/columnar/snappy.h"

enum {
    BLOCK = 1 << 16,
    LANES = 4,
    STEPS = 16,
    SLOT_BITS = 14,
    FEWEST_SLOTS = 256,
    SHORTEST = 4, /* match */
    LONGEST_COPY = 64,
    MARGIN = 15,  /* at a block's end, where no match starts */
    PATIENCE = 32 /* after so many misses, the search takes longer strides */
};

typedef struct {
    _Alignas(8) uint16_t at;
    uint16_t len, from;
} match;

typedef struct {
    uint16_t latest[1 << SLOT_BITS];     /* by the hash of four bytes: where they were */
    match matches[BLOCK / SHORTEST + 2]; /* the first is empty */
    match *next;
    fl_str block;
    size_t mask;
    size_t at; /* the next place to try */
} lane;

static inline size_t hash_at(const char *at)
{
    return (uint32_t)fl_little_endian(at, 4) * 0x1E35A7BDU >> (32 - SLOT_BITS);
}

static void start_lane(lane *l, fl_str block)
{
    size_t slots = FEWEST_SLOTS;
    while (slots < FL_MIN(block.len, FL_COUNT(l->latest)))
        slots *= 2;
    memset(l->latest, 0, slots * sizeof *l->latest);
    l->block = block;
    l->mask = slots - 1;
    l->matches[0] = (match){0};
    l->next = l->matches + 1;
    l->at = 1;
}

static inline size_t match_length(const char *from, const char *at, const char *end)
{
    size_t len = 0, most = (size_t)(end - at);
    for (; most - len >= FL_BLOCK; len += FL_BLOCK) {
        size_t same = (size_t)__builtin_ctz(~fl_block_same(from + len, at + len));
        if (same < FL_BLOCK)
            return len + same;
    }
    while (len < most && from[len] == at[len])
        len++;
    return len;
}

/* The end of the last match. */
static inline size_t anchor_of(const lane *l)
{
    return (size_t)l->next[-1].at + l->next[-1].len;
}

/* False once the block has no more. */
static bool find_match(lane *l)
{
    const char *text = l->block.ptr;
    size_t at = l->at, from;
    if (at + MARGIN >= l->block.len)
        return false;
    l->latest[hash_at(text + at - 1) & l->mask] = (uint16_t)(at - 1);
    for (size_t skip = PATIENCE - 1 + at - anchor_of(l);;) {
        size_t stride = FL_MAX(skip / PATIENCE, 1);
        if (at + stride + MARGIN > l->block.len) {
            l->at = l->block.len;
            return false;
        }
        uint16_t *slot = &l->latest[hash_at(text + at) & l->mask];
        from = *slot;
        *slot = (uint16_t)at;
        if (memcmp(text + from, text + at, SHORTEST) == 0)
            break;
        at += stride;
        skip += stride;
    }
    size_t len = match_length(text + from, text + at, text + l->block.len);
    *l->next++ = (match){(uint16_t)at, (uint16_t)len, (uint16_t)from};
    l->at = at + len;
    return true;
}

#define EACH_LANE(i) _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++)

/* Tries the next places of each lane in turn, as `find_match` would. Each step is taken for all
 * lanes, so that their waits overlap. */
FL_INLINE void try_in_step(lane *lanes, size_t count)
{
    const char *text = lanes->block.ptr;
    size_t at[LANES], from[LANES];
    match *next[LANES];
    EACH_LANE(i)
    {
        at[i] = lanes[i].at;
        next[i] = lanes[i].next;
    }
    for (int left = STEPS; left > 0; left--) {
        EACH_LANE(i)
        {
            const char *place = text + i * BLOCK + at[i];
            size_t before = hash_at(place - 1), own = hash_at(place);
            lanes[i].latest[before] = (uint16_t)(at[i] - 1);
            next[i]->from = (uint16_t)(from[i] = lanes[i].latest[own]);
            next[i]->at = lanes[i].latest[own] = (uint16_t)at[i];
        }
        EACH_LANE(i)
        {
            const char *block = text + i * BLOCK;
            size_t len = (unsigned)__builtin_ctz(fl_block_same(block + from[i], block + at[i]) + 1);
            if (FL_UNLIKELY(len == FL_BLOCK)) {
                len = match_length(block + from[i], block + at[i], block + lanes[i].block.len);
                left = len > 2 * (size_t)FL_BLOCK ? 0 : left;
            }
            next[i]->len = (uint16_t)len;
            size_t if_missed = (size_t)((ptrdiff_t)(len - SHORTEST) >> 63);
            next[i] += 1 + (ptrdiff_t)if_missed;
            at[i] += ((len - 1) & ~if_missed) + 1;
        }
    }
    EACH_LANE(i)
    {
        lanes[i].at = at[i];
        lanes[i].next = next[i];
    }
}

/* Whether all the places of one `try_in_step` are a byte apart, and far from the end. */
static inline bool can_keep_step(const lane *l)
{
    return l->at - anchor_of(l) + STEPS <= PATIENCE &&
           l->at + (size_t)(STEPS + 1) * 2 * FL_BLOCK < l->block.len;
}

/* Goes on until one of the lanes is done. */
FL_INLINE void search_in_step(lane *lanes, size_t count)
{
    for (;;) {
        EACH_LANE(i)
        while (FL_UNLIKELY(!can_keep_step(&lanes[i])))
            if (!find_match(&lanes[i]))
                return;
        try_in_step(lanes, count);
    }
}

static void search(lane *lanes, size_t count)
{
    size_t with_all_slots = count - (lanes[count - 1].mask < FL_COUNT(lanes->latest) - 1);
    if (with_all_slots == LANES)
        search_in_step(lanes, LANES);
    if (with_all_slots >= LANES - 1)
        search_in_step(lanes, LANES - 1);
    for (lane *l = lanes; l < lanes + count;)
        l += !find_match(l);
}

static char *put_literal(char *to, const char *text, size_t len)
{
    if (len == 0)
        return to;
    size_t width = len <= FL_SNAPPY_SHORT_LITERAL ? 0 : len <= 256 ? 1 : 2;
    *to++ = (char)((width ? FL_SNAPPY_SHORT_LITERAL - 1 + width : len - 1) << 2);
    for (size_t i = 0; i < width; i++)
        *to++ = (char)((len - 1) >> 8 * i);
    return mempcpy(to, text, len);
}

/* Writes four bytes, of which two or three count. */
static inline char *put_copy(char *to, size_t offset, size_t len)
{
    size_t is_near = (len < 12) & (offset < 2048);
    size_t far = FL_SNAPPY_COPY_2 + ((len - 1) << 2),
           near = FL_SNAPPY_COPY_1 + ((len - SHORTEST) << 2) + (offset >> 8 << 5);
    uint32_t bytes = htole32((uint32_t)((far + ((near - far) & (0 - is_near))) | offset << 8));
    memcpy(to, &bytes, sizeof bytes);
    return to + 3 - is_near;
}

static char *put_block(const lane *l, char *to)
{
    const char *text = l->block.ptr;
    size_t done = 0;
    for (const match *m = l->matches + 1, *end = l->next; m < end; m++) {
        size_t plain = m->at - done, offset = (size_t)(m->at - m->from), len = m->len;
        if (FL_LIKELY(plain <= FL_BLOCK)) {
            *to = (char)((plain - 1) << 2);
            memcpy(to + 1, text + done, FL_BLOCK);
            to += plain + (plain > 0);
        } else {
            to = put_literal(to, text + done, plain);
        }
        done = m->at + len;
        while (FL_UNLIKELY(len > LONGEST_COPY)) {
            size_t piece = len >= LONGEST_COPY + SHORTEST ? LONGEST_COPY : LONGEST_COPY - SHORTEST;
            to = put_copy(to, offset, piece);
            len -= piece;
        }
        to = put_copy(to, offset, len);
    }
    return put_literal(to, text + done, l->block.len - done);
}

void fl_snappy_pack(fl_str in, fl_buf *out)
{
    fl_buf_varint(out, in.len);
    char *to = fl_buf_reserve(out, in.len + in.len / 6 + (size_t)2 * FL_BLOCK);
    lane *lanes = fl_malloc(FL_MIN(in.len / BLOCK + 1, LANES) * sizeof *lanes);
    while (in.len > 0) {
        size_t count = 0;
        for (; count < LANES && in.len > 0; in = fl_str_from(in, lanes[count++].block.len))
            start_lane(&lanes[count], (fl_str){in.ptr, FL_MIN(in.len, BLOCK)});
        search(lanes, count);
        for (size_t i = 0; i < count; i++)
            to = put_block(&lanes[i], to);
    }
    out->len = (size_t)(to - out->data);
    free(lanes);
}
