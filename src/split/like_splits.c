/* train_test_split and GroupShuffleSplit, as the libraries compute them. */
#include <math.h>
#include <stdlib.h>

#include "base/tables/sets.h"
#include "split/like.h"

fl_classes fl_classes_of(const fl_sample *sample, const fl_categories *column, bool sorted)
{
    fl_classes classes = {.of = fl_calloc(sample->count, sizeof(uint32_t))};
    uint32_t *numbers = fl_calloc(column->distinct, sizeof *numbers); /* class + 1 */
    FL_VEC(fl_value) values = {0};
    for (uint32_t i = 0; i < sample->count; i++) {
        uint32_t id = column->ids.items[sample->rows[i]];
        if (!numbers[id]) {
            numbers[id] = ++classes.count;
            /* Groups of duplicates have no values, and sort as they appear. */
            FL_PUSH(values, id < column->values.count ? column->values.items[id] : fl_int(id));
        }
        classes.of[i] = numbers[id] - 1;
    }
    if (sorted) {
        fl_rank_values(values.items, classes.count, numbers);
        for (uint32_t i = 0; i < sample->count; i++)
            classes.of[i] = numbers[classes.of[i]];
    }
    fl_categories by_class = {.ids = {.items = classes.of, .count = sample->count},
                              .distinct = classes.count};
    classes.lists = fl_list_rows(&by_class, NULL, sample->count);
    free(values.items);
    free(numbers);
    return classes;
}

void fl_classes_free(fl_classes *classes)
{
    free(classes->of);
    fl_row_lists_free(&classes->lists);
}

/* One call of the library. It arranges the sample as train, then held-out, then unused rows. */
typedef struct {
    uint32_t train, held;
} cut;

static void split_plain(fl_sample *sample, cut sizes)
{
    fl_shuffle(&sample->shuffler, sample->rows, sample->count);
    uint32_t *held = fl_calloc(sizes.held, sizeof *held);
    memcpy(held, sample->rows, sizes.held * sizeof *held);
    memmove(sample->rows, sample->rows + sizes.held, sizes.train * sizeof *held);
    memcpy(sample->rows + sizes.train, held, sizes.held * sizeof *held);
    free(held);
}

static int by_key(const void *left, const void *right, void *context)
{
    const double *keys = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (keys[a] != keys[b])
        return keys[a] > keys[b] ? -1 : 1;
    return (a > b) - (a < b);
}

uint32_t *fl_argsort_descending(double *keys, uint32_t count)
{
    uint32_t *order = fl_sequence(count);
    qsort_r(order, count, sizeof *order, by_key, keys);
    return order;
}

/* Draws `size` rows from classes that have `left`, which add up to `total`. Returns how many each
 * gives, on the heap, and takes them off `left`. */
static uint32_t *draw_quotas(fl_shuffler *shuffler, uint32_t *left, uint32_t classes,
                             uint32_t total, uint32_t size)
{
    uint32_t *quotas = fl_calloc(classes, sizeof *quotas);
    double *remainders = fl_calloc(classes, sizeof *remainders);
    uint32_t missing = size;
    for (uint32_t c = 0; c < classes; c++) {
        double exact = shuffler->like == FL_LIKE_SKLEARN
                           ? (double)left[c] / total * size
                           : (double)((uint64_t)size * left[c]) / total;
        quotas[c] = (uint32_t)exact;
        remainders[c] = exact - floor(exact);
        missing -= quotas[c];
    }
    uint32_t *order = fl_argsort_descending(remainders, classes);
    for (uint32_t first = 0, end = 0; missing > 0 && first < classes; first = end) {
        while (end < classes && remainders[order[end]] == remainders[order[first]])
            end++;
        uint32_t added = FL_MIN(end - first, missing);
        fl_shuffle_choose(shuffler, order + first, end - first, added);
        for (uint32_t i = 0; i < added; i++)
            quotas[order[first + i]]++;
        missing -= added;
    }
    for (uint32_t c = 0; c < classes; c++)
        left[c] -= quotas[c];
    free(order);
    free(remainders);
    return quotas;
}

static void arrange_classes(fl_sample *sample, const fl_classes *classes, cut sizes)
{
    fl_shuffler *shuffler = &sample->shuffler;
    uint32_t *left = fl_calloc(classes->count, sizeof *left);
    for (uint32_t c = 0; c < classes->count; c++)
        left[c] = fl_class_size(classes, c);
    uint32_t *train = draw_quotas(shuffler, left, classes->count, sample->count, sizes.train);
    uint32_t *held =
        draw_quotas(shuffler, left, classes->count, sample->count - sizes.train, sizes.held);

    for (uint32_t i = 0; i < sample->count; i++)
        classes->lists.rows[i] = sample->rows[classes->lists.rows[i]];
    uint32_t next[3] = {0, sizes.train, sizes.train + sizes.held};
    for (uint32_t c = 0; c < classes->count; c++) {
        uint32_t *rows = classes->lists.rows + classes->lists.starts[c];
        fl_shuffle(shuffler, rows, fl_class_size(classes, c));
        for (uint32_t i = 0; i < fl_class_size(classes, c); i++)
            sample->rows[next[(i >= train[c]) + (i >= train[c] + held[c])]++] = rows[i];
    }
    fl_shuffle(shuffler, sample->rows, sizes.train);
    fl_shuffle(shuffler, sample->rows + sizes.train, sizes.held);
    free(held);
    free(train);
    free(left);
}

static bool split_stratified(fl_sample *sample, cut sizes, fl_error *err)
{
    fl_classes classes = fl_classes_of(sample, sample->request->strata, true);
    uint32_t smaller = FL_MIN(sizes.train, sizes.held);
    bool ok = smaller >= classes.count ||
              fl_fail(err, FL_BAD_INPUT,
                      "a split of %u rows cannot hold each of the %u values of `%s`, as the "
                      "library demands; make it larger, or leave out --like",
                      smaller, classes.count, sample->request->strata_name);
    if (ok)
        arrange_classes(sample, &classes, sizes);
    fl_classes_free(&classes);
    return ok;
}

/* `sizes` count groups; the result counts rows. */
static cut split_grouped(fl_sample *sample, cut sizes)
{
    fl_classes groups = fl_classes_of(sample, sample->request->groups, true);
    uint32_t *order = fl_sequence(groups.count);
    fl_shuffle(&sample->shuffler, order, groups.count);
    uint8_t *sides = fl_calloc(groups.count, 1);
    uint32_t rows[3] = {0};
    for (uint32_t i = 0; i < groups.count; i++) {
        sides[order[i]] = i < sizes.held ? 1 : i < sizes.held + sizes.train ? 0 : 2;
        rows[sides[order[i]]] += fl_class_size(&groups, order[i]);
    }
    uint32_t next[3] = {0, rows[0], rows[0] + rows[1]};
    uint32_t *arranged = groups.lists.rows;
    for (uint32_t i = 0; i < sample->count; i++)
        arranged[next[sides[groups.of[i]]]++] = sample->rows[i];
    memcpy(sample->rows, arranged, sample->count * sizeof *arranged);
    free(sides);
    free(order);
    fl_classes_free(&groups);
    return (cut){rows[0], rows[1]};
}

static bool split_once(fl_sample *sample, cut *sizes, fl_error *err)
{
    const fl_split_request *request = sample->request;
    if (!request->shuffle)
        return true;
    if (!fl_shuffler_start(&sample->shuffler, request->like, request->seed, err))
        return false;
    if (request->strata)
        return split_stratified(sample, *sizes, err);
    if (request->groups)
        *sizes = split_grouped(sample, *sizes);
    else
        split_plain(sample, *sizes);
    return true;
}

bool fl_like_splits(const fl_split_request *request, fl_assignment *out, fl_error *err)
{
    uint32_t sizes[FL_MAX_SPLITS];
    uint32_t left = request->groups ? request->groups->distinct : request->rows;
    if (!fl_sizes_resolve(request->sizes, request->split_count, left,
                          request->groups ? "groups" : "rows", true, sizes, err))
        return false;
    out->order = fl_sequence(request->rows);
    fl_sample sample = {.request = request, .rows = out->order, .count = request->rows};
    for (uint32_t row = 0; row < request->rows; row++)
        out->splits[row] = FL_NOWHERE;
    for (size_t split = request->split_count - 1; split > 0; split--) {
        left -= sizes[split];
        cut made = {split == 1 ? sizes[FL_TRAIN] : left, sizes[split]};
        if (!split_once(&sample, &made, err))
            return false;
        for (uint32_t i = 0; i < made.held; i++)
            out->splits[sample.rows[made.train + i]] = (fl_place)split;
        sample.count = made.train;
    }
    for (uint32_t i = 0; i < sample.count; i++)
        out->splits[sample.rows[i]] = FL_TRAIN;
    return true;
}
