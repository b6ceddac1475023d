/* The divisions that need no search: rows are put in an order, and the order is cut. */
#include <stdlib.h>

#include "split/division.h"

fl_row_lists fl_list_rows(const fl_categories *column, const fl_place *places, uint32_t rows)
{
    size_t ids = fl_categories_distinct(column);
    /* Counts stand two entries late, so that filling moves each start into its place. */
    uint32_t *starts = fl_calloc(ids + 2, sizeof *starts);
    for (uint32_t row = 0; row < rows; row++)
        starts[(size_t)fl_categories_id(column, row) + 2] += !places || places[row] == FL_UNPLACED;
    for (size_t id = 2; id < ids + 2; id++)
        starts[id] += starts[id - 1];
    fl_row_lists lists = {fl_calloc(starts[ids + 1], sizeof(uint32_t)), starts};
    for (uint32_t row = 0; row < rows; row++)
        if (!places || places[row] == FL_UNPLACED)
            lists.rows[starts[fl_categories_id(column, row) + 1]++] = row;
    return lists;
}

void fl_row_lists_free(fl_row_lists *lists)
{
    free(lists->rows);
    free(lists->starts);
}

/* Distinct for distinct numbers. It does not depend on how many rows there are, so rows added at
 * the end move few others. */
static uint64_t lot(uint64_t seed, uint32_t number)
{
    return fl_hash_mix(seed + FL_GOLDEN_GAMMA * ((uint64_t)number + 1));
}

/* Brings the `wanted` rows with the lowest lots to the front. */
static void select_lowest(uint32_t *rows, size_t count, size_t wanted, uint64_t seed)
{
    while (wanted > 0 && wanted < count) {
        uint32_t pivot = rows[count - 1];
        uint64_t limit = lot(seed, pivot);
        size_t lower = 0;
        for (size_t i = 0; i + 1 < count; i++) {
            uint32_t row = rows[i];
            rows[i] = rows[lower];
            rows[lower] = row;
            lower += lot(seed, row) < limit;
        }
        rows[count - 1] = rows[lower];
        rows[lower] = pivot;
        if (wanted <= lower) {
            count = lower;
        } else {
            rows += lower + 1;
            count -= lower + 1;
            wanted -= lower + 1;
        }
    }
}

/* Gives parts `first` to `end` - 1 their quotas of `rows`, in order of lot or as they stand. */
static void cut(const fl_division *division, uint32_t *rows, size_t count, const uint32_t *quotas,
                size_t first, size_t end)
{
    if (end - first == 1) {
        for (size_t i = 0; i < count; i++)
            division->places[rows[i]] = (fl_place)first;
        return;
    }
    size_t middle = (first + end) / 2, front = 0;
    for (size_t part = first; part < middle; part++)
        front += quotas[part];
    if (division->shuffle)
        select_lowest(rows, count, front, division->seed);
    cut(division, rows, front, quotas, first, middle);
    cut(division, rows + front, count - front, quotas, middle, end);
}

typedef struct {
    uint64_t tie;
    uint32_t remainder, stratum;
} claim;

static int compare_claims(const void *left, const void *right)
{
    const claim *a = left, *b = right;
    if (a->remainder != b->remainder)
        return a->remainder > b->remainder ? -1 : 1;
    return (a->tie > b->tie) - (a->tie < b->tie);
}

/* Each part in turn takes its size from what the strata have left, by largest remainder. */
static void apportion(const fl_division *division, const uint32_t *starts, uint32_t *quotas)
{
    uint32_t strata = fl_categories_distinct(division->strata);
    uint32_t *left = fl_calloc(strata, sizeof *left);
    claim *claims = fl_calloc(strata, sizeof *claims);
    for (uint32_t s = 0; s < strata; s++)
        left[s] = starts[s + 1] - starts[s];
    uint32_t total = starts[strata];
    for (size_t part = 0; part < division->parts; part++) {
        uint32_t size = division->sizes[part], given = 0;
        for (uint32_t s = 0; s < strata; s++) {
            uint64_t exact = (uint64_t)left[s] * size;
            given += quotas[s * division->parts + part] = (uint32_t)(exact / total);
            claims[s] = (claim){division->shuffle ? lot(~division->seed, s) : s,
                                (uint32_t)(exact % total), s};
        }
        qsort(claims, strata, sizeof *claims, compare_claims);
        for (uint32_t i = 0; i < size - given; i++)
            quotas[claims[i].stratum * division->parts + part]++;
        for (uint32_t s = 0; s < strata; s++)
            left[s] -= quotas[s * division->parts + part];
        total -= size;
    }
    free(claims);
    free(left);
}

/* As cards are dealt: round the folds, each stratum going on where the last one stopped. */
static void deal_round(const fl_division *division, const uint32_t *starts, uint32_t *quotas)
{
    size_t folds = division->parts;
    for (uint32_t s = 0; s < fl_categories_distinct(division->strata); s++) {
        size_t count = starts[s + 1] - starts[s];
        for (size_t turn = 0; turn < folds; turn++)
            quotas[s * folds + (starts[s] + turn) % folds] =
                (uint32_t)(count / folds + (turn < count % folds));
    }
}

void fl_divide_rows(const fl_division *division)
{
    uint32_t strata = fl_categories_distinct(division->strata);
    fl_row_lists lists = fl_list_rows(division->strata, division->places, division->rows);
    uint32_t *quotas = fl_calloc(strata * division->parts, sizeof *quotas);
    (division->equal ? deal_round : apportion)(division, lists.starts, quotas);
    for (uint32_t s = 0; s < strata; s++)
        cut(division, lists.rows + lists.starts[s], lists.starts[s + 1] - lists.starts[s],
            quotas + s * division->parts, 0, division->parts);
    free(quotas);
    fl_row_lists_free(&lists);
}

void fl_divide_by_time(const fl_division *division, const fl_categories *times)
{
    fl_division in_order = *division;
    in_order.shuffle = false;
    fl_row_lists lists = fl_list_rows(times, division->places, division->rows);
    cut(&in_order, lists.rows, lists.starts[times->distinct], division->sizes, 0, division->parts);
    fl_row_lists_free(&lists);
}

void fl_divide_runs(const fl_division *division)
{
    fl_row_lists lists = fl_list_rows(division->groups, division->places, division->rows);
    const uint32_t *starts = lists.starts, *least = division->least_groups;
    uint32_t groups_left = 0, owed = 0; /* to the parts after this one */
    for (uint32_t id = 0; id < division->groups->distinct; id++)
        groups_left += starts[id + 1] > starts[id];
    for (size_t part = 1; part < division->parts; part++)
        owed += least ? least[part] : 1;

    size_t part = 0;
    uint64_t end = division->sizes[0];
    uint32_t held = 0;
    for (uint32_t id = 0; id < division->groups->distinct; id++) {
        if (starts[id + 1] == starts[id])
            continue;
        bool mostly_past = (uint64_t)starts[id] + starts[id + 1] > 2 * end;
        if (part + 1 < division->parts && held >= (least ? least[part] : 1) &&
            (mostly_past || groups_left == owed)) {
            end += division->sizes[++part];
            owed -= least ? least[part] : 1;
            held = 0;
        }
        for (uint32_t i = starts[id]; i < starts[id + 1]; i++)
            division->places[lists.rows[i]] = (fl_place)part;
        held++;
        groups_left--;
    }
    fl_row_lists_free(&lists);
}
