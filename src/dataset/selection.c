#include "dataset/selection.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/tables/hash.h"

static size_t word_count(uint64_t total)
{
    return total / 64 + 1;
}

fl_selection fl_selection_none(uint64_t total)
{
    return (fl_selection){.total = total, .bits = fl_calloc(word_count(total), sizeof(uint64_t))};
}

fl_selection fl_selection_all(uint64_t total)
{
    fl_selection all = fl_selection_none(total);
    memset(all.bits, 0xFF, total / 64 * sizeof *all.bits);
    all.bits[total / 64] = ((uint64_t)1 << (total % 64)) - 1;
    all.count = total;
    return all;
}

fl_selection fl_selection_ordered(uint64_t total, uint64_t *order, uint64_t count)
{
    for (uint64_t i = 1; i < count; i++)
        if (order[i] <= order[i - 1])
            return (fl_selection){.total = total, .count = count, .order = order};
    fl_selection ascending = fl_selection_none(total);
    for (uint64_t i = 0; i < count; i++)
        fl_selection_add(&ascending, order[i]);
    free(order);
    return ascending;
}

/* Floyd's algorithm. */
fl_selection fl_selection_sample(uint64_t total, uint64_t count, uint64_t seed)
{
    fl_random random = {seed};
    fl_selection sample = fl_selection_none(total);
    for (uint64_t last = total - FL_MIN(total, count); last < total; last++) {
        uint64_t drawn = fl_random_below(&random, last + 1);
        fl_selection_add(&sample, fl_selection_has(&sample, drawn) ? last : drawn);
    }
    return sample;
}

void fl_selection_unite(fl_selection *selection, const fl_selection *other)
{
    for (uint64_t i = 0; other->order && i < other->count; i++)
        fl_selection_add(selection, other->order[i]);
    for (size_t i = 0; other->bits && i < word_count(other->total); i++)
        selection->bits[i] |= other->bits[i];
    selection->count = fl_selection_count_in(selection, 0, selection->total);
}

void fl_selection_subtract(fl_selection *selection, const fl_selection *other)
{
    for (size_t i = 0; i < word_count(selection->total); i++)
        selection->bits[i] &= ~other->bits[i];
    selection->count = fl_selection_count_in(selection, 0, selection->total);
}

bool fl_selection_covers(const fl_selection *selection, const fl_selection *other)
{
    for (size_t i = 0; i < word_count(selection->total); i++)
        if (other->bits[i] & ~selection->bits[i])
            return false;
    return true;
}

fl_selection fl_selection_copy(const fl_selection *selection)
{
    fl_selection copy = *selection;
    size_t words = selection->bits ? word_count(selection->total) : selection->count;
    uint64_t **array = selection->bits ? &copy.bits : &copy.order;
    *array = memcpy(fl_calloc(words, sizeof(uint64_t)), *array, words * sizeof(uint64_t));
    return copy;
}

void fl_selection_free(fl_selection *selection)
{
    free(selection->bits);
    free(selection->order);
    *selection = (fl_selection){0};
}

void fl_selection_add(fl_selection *selection, uint64_t position)
{
    selection->count += !fl_selection_has(selection, position);
    selection->bits[position / 64] |= (uint64_t)1 << (position % 64);
}

void fl_selection_remove(fl_selection *selection, uint64_t position)
{
    selection->count -= fl_selection_has(selection, position);
    selection->bits[position / 64] &= ~((uint64_t)1 << (position % 64));
}

uint64_t fl_selection_count_in(const fl_selection *selection, uint64_t start, uint64_t end)
{
    uint64_t count = 0;
    for (end = FL_MIN(end, selection->total); start < end; start = (start | 63) + 1) {
        uint64_t word = selection->bits[start / 64] >> (start % 64);
        count += (uint64_t)__builtin_popcountll(
            end - start < 64 ? word & (((uint64_t)1 << (end - start)) - 1) : word);
    }
    return count;
}

uint64_t fl_selection_before(const fl_selection *selection, uint64_t end)
{
    for (end = FL_MIN(end, selection->total); end > 0; end = (end - 1) / 64 * 64) {
        uint64_t word = selection->bits[(end - 1) / 64] << (63 - (end - 1) % 64);
        if (word)
            return end - 1 - (uint64_t)__builtin_clzll(word);
    }
    return UINT64_MAX;
}

fl_selection fl_selection_among(const fl_selection *selection, const fl_selection *places)
{
    uint64_t *order = fl_calloc(places->count, sizeof *order), count = 0, position;
    for (uint64_t state = 0, place = 0; fl_selection_next(selection, &state, &position); place++)
        if (fl_selection_has(places, place))
            order[count++] = position;
    return fl_selection_ordered(selection->total, order, count);
}

bool fl_selection_next(const fl_selection *selection, uint64_t *state, uint64_t *position)
{
    if (selection->order) {
        if (*state >= selection->count)
            return false;
        *position = selection->order[(*state)++];
        return true;
    }
    for (; *state < selection->total; *state = (*state | 63) + 1) {
        uint64_t word = selection->bits[*state / 64] >> (*state % 64);
        if (word) {
            *position = *state + (uint64_t)__builtin_ctzll(word);
            *state = *position + 1;
            return true;
        }
    }
    return false;
}

static bool parse_range(fl_str word, uint64_t total, uint64_t *first, uint64_t *last, fl_error *err)
{
    size_t dash = fl_str_find(word, FL_STR("-"), 0);
    if (!fl_parse_uint((fl_str){word.ptr, FL_MIN(dash, word.len)}, first) ||
        !fl_parse_uint(fl_str_from(word, dash == FL_NONE ? 0 : dash + 1), last) || *last < *first)
        return fl_fail(err, FL_BAD_INPUT,
                       "`%.*s` is no row number or range; write them as 4,0,10-20",
                       (int)FL_MIN(word.len, 40), word.ptr);
    return *last < total ||
           fl_fail(err, FL_BAD_INPUT,
                   "there is no row %" PRIu64 ": the %" PRIu64 " row%s count from 0", *last, total,
                   fl_plural(total));
}

bool fl_selection_parse(fl_str list, uint64_t total, fl_selection *out, fl_error *err)
{
    FL_VEC(uint64_t) order = {0};
    for (size_t at = 0, start = 0; at <= list.len; at++) {
        if (at < list.len && !fl_is_space(list.ptr[at]) && !memchr(",[]", list.ptr[at], 3))
            continue;
        uint64_t first = 1, last = 0;
        if (at > start && !parse_range(fl_str_slice(list, start, at), total, &first, &last, err)) {
            free(order.items);
            return false;
        }
        for (; first <= last; first++)
            FL_PUSH(order, first);
        start = at + 1;
    }
    *out = fl_selection_ordered(total, order.items, order.count);
    return true;
}

void fl_selection_print(const fl_selection *selection, fl_buf *out)
{
    uint64_t state = 0, next;
    for (bool more = fl_selection_next(selection, &state, &next); more;) {
        uint64_t first = next, last = next;
        while ((more = fl_selection_next(selection, &state, &next)) && next == last + 1)
            last = next;
        fl_buf_uint(out, first);
        if (last > first)
            fl_buf_printf(out, "-%" PRIu64, last);
        fl_buf_repeat(out, ',', more);
    }
}

void fl_selection_save(const fl_selection *selection, fl_buf *out)
{
    fl_buf_varint(out, selection->total);
    fl_buf_varint(out, selection->order ? selection->count : 0);
    for (uint64_t i = 0; selection->order && i < selection->count; i++)
        fl_buf_varint(out, selection->order[i]);
    for (size_t i = 0; selection->bits && i < word_count(selection->total); i++)
        fl_buf_varint(out, selection->bits[i]);
}

fl_selection fl_selection_load(fl_loader *from)
{
    uint64_t total = fl_load_number(from, UINT64_MAX), count = fl_load_count(from);
    if (!fl_load_require(from, count ? total > 0 : word_count(total) <= from->rest.len))
        return fl_selection_none(0);
    if (count > 0) {
        uint64_t *order = fl_calloc(count, sizeof *order);
        for (uint64_t i = 0; i < count; i++)
            order[i] = fl_load_number(from, total - 1);
        return (fl_selection){total, count, .order = order};
    }
    fl_selection selection = fl_selection_none(total);
    for (size_t i = 0; i < word_count(total); i++)
        selection.bits[i] =
            fl_load_number(from, i < total / 64 ? UINT64_MAX : ((uint64_t)1 << total % 64) - 1);
    selection.count = fl_selection_count_in(&selection, 0, total);
    return selection;
}
