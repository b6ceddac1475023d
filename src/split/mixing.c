#include "split/mixing.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/number.h"

typedef struct {
    uint64_t size;
    size_t index;
} share_remainder;

static int largest_first(const void *first, const void *second)
{
    const share_remainder *a = first, *b = second;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size)
                              : (a->index > b->index) - (a->index < b->index);
}

void fl_apportion(uint64_t total, const double *weights, size_t count, uint64_t *shares)
{
    /* Remainders are compared in steps this fine, so that 0.1,0.3 ties wherever 1,3 does. */
    const uint64_t steps = (uint64_t)1 << (total >> 24 ? 12 : 24);
    share_remainder *remainders = fl_calloc(count, sizeof *remainders);
    long double sum = 0;
    size_t weighted = 0;
    uint64_t left = total;
    for (size_t i = 0; i < count; i++)
        sum += weights[i];
    for (size_t i = 0; i < count; i++) {
        long double exact = (long double)total * weights[i] / sum;
        shares[i] = exact < (long double)left ? (uint64_t)exact : left;
        left -= shares[i];
        if (weights[i] > 0)
            remainders[weighted++] =
                (share_remainder){(uint64_t)roundl((exact - shares[i]) * steps), i};
    }
    qsort(remainders, weighted, sizeof *remainders, largest_first);
    for (size_t i = 0; left > 0 && weighted > 0; i++, left--)
        shares[remainders[i % weighted].index]++;
    free(remainders);
}

void fl_take_rows(fl_portion *portion, uint64_t wanted, uint64_t seed)
{
    uint64_t rows = FL_MAX(portion->rows, 1);
    portion->rounds = wanted / rows;
    portion->rest = fl_selection_sample(portion->rows, wanted % rows, seed);
}

void fl_take_tokens(fl_portion *portion, const uint32_t *lengths, uint64_t total, uint64_t wanted,
                    uint64_t seed)
{
    portion->rounds = total ? wanted / total : 0;
    portion->rest = fl_selection_none(portion->rows);
    uint64_t left = total ? wanted % total : 0, *order = fl_calloc(portion->rows, sizeof *order);
    fl_random random = {seed};
    /* A shuffle that stops early. A place holds its row plus 1, or 0 while that is its own. */
    for (uint64_t i = 0; left > 0 && i < portion->rows; i++) {
        uint64_t other = i + fl_random_below(&random, portion->rows - i),
                 row = order[other] ? order[other] - 1 : other;
        order[other] = order[i] ? order[i] : i + 1;
        if (lengths[row] > left)
            break;
        left -= lengths[row];
        fl_selection_add(&portion->rest, row);
    }
    free(order);
}

static bool check_length(double rows, fl_error *err)
{
    /* Half of the machine's memory, at 8 bytes a row. */
    double most =
        FL_MIN(FL_MOST_DRAWS, (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 16);
    return rows <= most ||
           fl_fail(err, FL_BAD_INPUT,
                   "the mixture would have about %.3g rows, and the limit here is %s; ask for "
                   "fewer with --size",
                   rows, fl_grouped((uint64_t)most).text);
}

static bool reserve(fl_draw_list *out, double rows, fl_error *err)
{
    if (!check_length(rows, err))
        return false;
    out->capacity = (size_t)rows + 1;
    out->items = fl_calloc(out->capacity, sizeof *out->items);
    return true;
}

/* Each draw has its input so far, and gains its position. */
static void add_positions(const fl_portion *portions, size_t count, fl_draw_list *draws)
{
    struct {
        uint64_t round, next, state;
    } *at = fl_calloc(count, sizeof *at);
    for (uint64_t *draw = draws->items; draw < draws->items + draws->count; draw++) {
        size_t input = fl_draw_input(*draw);
        uint64_t position = at[input].next;
        if (at[input].round == portions[input].rounds) {
            fl_selection_next(&portions[input].rest, &at[input].state, &position);
        } else if (++at[input].next == portions[input].rows) {
            at[input].next = 0;
            at[input].round++;
        }
        *draw = fl_draw_of(input, position);
    }
    free(at);
}

bool fl_deal_portions(const fl_portion *portions, size_t count, uint64_t seed, fl_draw_list *out,
                      fl_error *err)
{
    double total = 0;
    for (const fl_portion *portion = portions; portion < portions + count; portion++)
        total += (double)portion->rounds * (double)portion->rows + (double)portion->rest.count;
    if (!reserve(out, total, err))
        return false;
    fl_random random = {seed};
    for (size_t i = 0; i < count; i++) {
        for (uint64_t left = portions[i].rounds * portions[i].rows + portions[i].rest.count;
             left > 0; left--) {
            uint64_t other = fl_random_below(&random, out->count + 1);
            out->items[out->count++] = out->items[other];
            out->items[other] = fl_draw_of(i, 0);
        }
    }
    add_positions(portions, count, out);
    return true;
}

/* NumPy's running sums of probabilities, rounding and all. On the heap. */
static double *running_sums(const fl_portion *portions, size_t count)
{
    double *sums = fl_calloc(count, sizeof *sums), total = 0, sum = 0;
    for (size_t i = 0; i < count; i++)
        total += portions[i].weight;
    for (size_t i = 0; i < count; i++)
        sums[i] = sum += portions[i].weight / total;
    for (size_t i = 0; i < count; i++)
        sums[i] /= sum;
    return sums;
}

static size_t first_above(const double *sums, size_t count, double point)
{
    size_t low = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        low += sums[low + left / 2 - 1] <= point ? left / 2 : 0;
    return low;
}

static double expected_length(const fl_portion *portions, size_t count, bool until_all)
{
    double total = 0, length = until_all ? 0 : INFINITY;
    for (size_t i = 0; i < count; i++)
        total += portions[i].weight;
    for (size_t i = 0; i < count; i++)
        if (portions[i].weight > 0)
            length = (until_all ? fmax : fmin)(length, (double)portions[i].rows *
                                                           (total / portions[i].weight));
    return length;
}

bool fl_draw_by_weight(fl_portion *portions, size_t count, bool until_all, fl_like like,
                       uint64_t seed, fl_job *job, fl_draw_list *out, fl_error *err)
{
    fl_shuffler shuffler;
    if (!check_length(expected_length(portions, count, until_all), err) ||
        !fl_shuffler_start(&shuffler, like, seed, err))
        return false;
    double *sums = running_sums(portions, count);
    uint64_t *drawn = fl_calloc(count, sizeof *drawn);
    size_t awaited = 0;
    for (size_t i = 0; i < count; i++)
        awaited += portions[i].weight > 0 && (until_all || awaited == 0);
    bool ok = true;
    while (ok && awaited > 0) {
        size_t input = first_above(sums, count, fl_shuffler_fraction(&shuffler));
        FL_PUSH(*out, fl_draw_of(input, 0));
        awaited -= ++drawn[input] == portions[input].rows;
        ok = out->count % (1U << 20) != 0 ||
             (fl_job_check(job, err) && check_length((double)out->count, err));
    }
    for (size_t i = 0; ok && i < count; i++) {
        if (like == FL_LIKE_DATASETS)
            portions[i].rounds = UINT64_MAX;
        else
            fl_take_rows(&portions[i], drawn[i], fl_hash_combine(seed, i));
    }
    if (ok)
        add_positions(portions, count, out);
    free(drawn);
    free(sums);
    return ok;
}

bool fl_take_turns(const fl_portion *portions, size_t count, bool until_all, fl_draw_list *out,
                   fl_error *err)
{
    uint64_t rounds = until_all ? 0 : UINT64_MAX;
    for (const fl_portion *portion = portions; portion < portions + count; portion++)
        if (portion->weight > 0)
            rounds = until_all ? FL_MAX(rounds, portion->rows) : FL_MIN(rounds, portion->rows);
    if (!reserve(out, (double)rounds * (double)count, err))
        return false;
    for (uint64_t round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++)
            if (portions[i].weight > 0)
                out->items[out->count++] = fl_draw_of(i, round % portions[i].rows);
    return true;
}

bool fl_take_all(const fl_portion *portions, size_t count, fl_draw_list *out, fl_error *err)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += (double)portions[i].rows;
    if (!reserve(out, total, err))
        return false;
    for (size_t i = 0; i < count; i++)
        for (uint64_t position = 0; position < portions[i].rows; position++)
            out->items[out->count++] = fl_draw_of(i, position);
    return true;
}
