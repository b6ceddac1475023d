#include "stage/model/evaluation/draws.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "split/shuffle.h"

typedef struct {
    fl_key key;
    uint32_t place;
} keyed;

/* The pool's rows that equal one row, by rising place. */
typedef struct {
    const keyed *items;
    uint32_t count;
} twins;

typedef struct {
    fl_shuffler random;
    uint32_t *left; /* room for the pool */
    bool *is_taken; /* the same; all false between samples */
} sampler;

/* Python's random.sample(range(size), count). */
static void sample(sampler *s, uint32_t size, uint32_t count, uint32_t *out)
{
    uint64_t table = count > 5;
    while (count > 5 && table < 3 * (uint64_t)count)
        table *= 4;
    if (size <= 21 + table) {
        for (uint32_t i = 0; i < size; i++)
            s->left[i] = i;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t at = fl_python_below(&s->random, size - i);
            out[i] = s->left[at];
            s->left[at] = s->left[size - i - 1];
        }
        return;
    }
    for (uint32_t i = 0; i < count; s->is_taken[out[i++]] = true)
        do
            out[i] = fl_python_below(&s->random, size);
        while (s->is_taken[out[i]]);
    for (uint32_t i = 0; i < count; i++)
        s->is_taken[out[i]] = false;
}

static int compare_keyed(const void *first, const void *second)
{
    const keyed *a = first, *b = second;
    int order = memcmp(&a->key, &b->key, sizeof a->key);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static uint32_t count_before(const keyed *sorted, uint32_t count, keyed bound)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (compare_keyed(&sorted[middle], &bound) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The place in the whole pool of item `index` of the pool without the twins. */
static uint32_t place_without(twins kept_out, uint32_t index)
{
    uint32_t low = 0, high = kept_out.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (kept_out.items[middle].place - middle <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return index + low;
}

/* `drawn` has room for one more than the shots. */
static void draw_without(sampler *s, const fl_drawing *d, size_t row, twins kept_out,
                         uint32_t *drawn)
{
    uint32_t count = 0;
    if (!d->takes_first) {
        sample(s, d->pool, d->shots + 1, drawn);
        for (uint32_t i = 0; i <= d->shots; i++)
            if (!fl_key_equal(d->pool_keys[drawn[i]], d->row_keys[row]))
                drawn[count++] = drawn[i];
        if (count >= d->shots)
            return;
        sample(s, d->pool - kept_out.count, d->shots, drawn);
    }
    for (uint32_t i = 0; i < d->shots; i++)
        drawn[i] = place_without(kept_out, d->takes_first ? i : drawn[i]);
}

static bool refuse(const fl_drawing *d, uint32_t size, const char *remark, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT,
                   "%" PRIu32 " shot%s wanted, but there %s only %" PRIu32 " row%s to draw from%s",
                   d->shots, d->shots == 1 ? " is" : "s are", size == 1 ? "is" : "are", size,
                   fl_plural(size), remark);
}

static bool draw_keeping_out(sampler *s, const fl_drawing *d, uint32_t *out, fl_error *err)
{
    keyed *sorted = fl_calloc(d->pool, sizeof *sorted);
    uint32_t *drawn = fl_calloc((size_t)d->shots + 1, sizeof *drawn);
    for (uint32_t i = 0; i < d->pool; i++)
        sorted[i] = (keyed){d->pool_keys[i], i};
    qsort(sorted, d->pool, sizeof *sorted, compare_keyed);
    bool ok = d->takes_first || d->shots < d->pool ||
              refuse(d, d->pool,
                     ", and the harness draws one more, in case it meets the row itself", err);
    for (size_t row = 0; ok && row < d->rows; row++) {
        uint32_t first = count_before(sorted, d->pool, (keyed){d->row_keys[row], 0}),
                 count =
                     count_before(sorted, d->pool, (keyed){d->row_keys[row], UINT32_MAX}) - first;
        ok = d->shots <= d->pool - count ||
             refuse(d, d->pool - count, ", besides a row and its copies", err);
        if (ok) {
            draw_without(s, d, row, (twins){sorted + first, count}, drawn);
            memcpy(out + row * d->shots, drawn, d->shots * sizeof *drawn);
        }
    }
    free(sorted);
    free(drawn);
    return ok;
}

bool fl_draw_shots(const fl_drawing *drawing, uint32_t *out, fl_error *err)
{
    if (drawing->shots > drawing->pool)
        return refuse(drawing, drawing->pool, "", err);
    sampler s = {.left = fl_calloc(drawing->pool, sizeof *s.left),
                 .is_taken = fl_calloc(drawing->pool, sizeof *s.is_taken)};
    fl_python_random_start(&s.random, drawing->seed);
    bool ok = !drawing->pool_keys || draw_keeping_out(&s, drawing, out, err);
    for (size_t row = 0; !drawing->pool_keys && row < drawing->rows; row++, out += drawing->shots) {
        for (uint32_t i = 0; drawing->takes_first && i < drawing->shots; i++)
            out[i] = i;
        if (!drawing->takes_first)
            sample(&s, drawing->pool, drawing->shots, out);
    }
    free(s.left);
    free(s.is_taken);
    return ok;
}
