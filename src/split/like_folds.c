/* scikit-learn's KFold, StratifiedKFold, GroupKFold and StratifiedGroupKFold. */
#include <math.h>
#include <stdlib.h>

#include "base/tables/sets.h"
#include "split/like.h"

/* Cuts `items` as numpy.array_split does, and notes each one's piece. */
static void cut_evenly(const uint32_t *items, uint32_t count, uint32_t folds, fl_place *places)
{
    for (uint32_t fold = 0, at = 0; fold < folds; fold++)
        for (uint32_t end = at + count / folds + (fold < count % folds); at < end; at++)
            places[items[at]] = (fl_place)fold;
}

static void maybe_shuffle(fl_sample *sample, uint32_t *items, uint32_t count)
{
    if (sample->request->shuffle)
        fl_shuffle(&sample->shuffler, items, count);
}

static void fold_stratified(fl_sample *sample, fl_place *places)
{
    uint32_t folds = sample->request->folds;
    fl_classes classes = fl_classes_of(sample, sample->request->strata, false);
    uint32_t *dealt = fl_calloc(sample->count, sizeof *dealt);
    for (uint32_t c = 0; c < classes.count; c++) {
        uint32_t start = classes.lists.starts[c], size = fl_class_size(&classes, c), at = 0;
        for (uint32_t fold = 0; fold < folds; fold++) {
            uint32_t turn = (fold + folds - start % folds) % folds;
            for (uint32_t end = at + size / folds + (turn < size % folds); at < end; at++)
                dealt[at] = fold;
        }
        maybe_shuffle(sample, dealt, size);
        for (uint32_t i = 0; i < size; i++)
            places[sample->rows[classes.lists.rows[start + i]]] = (fl_place)dealt[i];
    }
    free(dealt);
    fl_classes_free(&classes);
}

/* Largest first, and of equal sizes the greatest value. */
static int by_size(const void *left, const void *right, void *groups)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (fl_class_size(groups, a) != fl_class_size(groups, b))
        return fl_class_size(groups, a) > fl_class_size(groups, b) ? -1 : 1;
    return (a < b) - (a > b);
}

static void place_by_size(fl_classes *groups, uint32_t *order, uint32_t folds, fl_place *homes)
{
    uint32_t rows[FL_MAX_FOLDS] = {0};
    qsort_r(order, groups->count, sizeof *order, by_size, groups);
    for (uint32_t i = 0; i < groups->count; i++) {
        fl_place lightest = 0;
        for (uint32_t fold = 1; fold < folds; fold++)
            if (rows[fold] < rows[lightest])
                lightest = (fl_place)fold;
        rows[lightest] += fl_class_size(groups, order[i]);
        homes[order[i]] = lightest;
    }
}

/* NumPy's pairwise sum, whose rounding decides ties between groups. */
static double numpy_sum(const double *items, size_t count)
{
    if (count > 128) {
        size_t half = count / 2 - count / 2 % 8;
        return numpy_sum(items, half) + numpy_sum(items + half, count - half);
    }
    double lanes[8] = {0};
    size_t at = 0;
    for (; at < count - count % 8; at++)
        lanes[at % 8] += items[at];
    double sum = ((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) +
                 ((lanes[4] + lanes[5]) + (lanes[6] + lanes[7]));
    for (; at < count; at++)
        sum += items[at];
    return sum;
}

/* NumPy sums down a column in plain order. */
static double plain_sum(const double *items, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += items[i];
    return sum;
}

/* The standard deviation. Overwrites `items`. */
static double deviation(double *items, size_t count, double (*sum)(const double *, size_t))
{
    double mean = sum(items, count) / (double)count;
    for (size_t i = 0; i < count; i++)
        items[i] = (items[i] - mean) * (items[i] - mean);
    return sqrt(sum(items, count) / (double)count);
}

/* The state of StratifiedGroupKFold. */
typedef struct {
    const fl_classes *groups;
    fl_classes labels;
    uint32_t folds;
    double *own;     /* by label: the rows of the group in hand */
    double *placed;  /* by fold and label */
    double *spreads; /* by label */
} mixer;

static void count_labels(const mixer *m, uint32_t group)
{
    memset(m->own, 0, m->labels.count * sizeof *m->own);
    const fl_row_lists *lists = &m->groups->lists;
    for (uint32_t i = lists->starts[group]; i < lists->starts[group + 1]; i++)
        m->own[m->labels.of[lists->rows[i]]]++;
}

static double unevenness(const mixer *m, uint32_t home)
{
    double shares[FL_MAX_FOLDS];
    size_t labels = m->labels.count;
    for (uint32_t label = 0; label < labels; label++) {
        for (uint32_t fold = 0; fold < m->folds; fold++)
            shares[fold] = (m->placed[fold * labels + label] + (fold == home ? m->own[label] : 0)) /
                           fl_class_size(&m->labels, label);
        m->spreads[label] = deviation(shares, m->folds, plain_sum);
    }
    return numpy_sum(m->spreads, labels) / (double)labels;
}

static fl_place evenest_fold(const mixer *m)
{
    fl_place best = 0;
    double least = INFINITY, fewest = INFINITY;
    for (fl_place fold = 0; fold < m->folds; fold++) {
        double score = unevenness(m, fold);
        double rows = plain_sum(m->placed + (size_t)fold * m->labels.count, m->labels.count);
        if (score < least || (score - least <= 1e-8 + 1e-5 * least && rows < fewest)) {
            best = fold;
            least = score;
            fewest = rows;
        }
    }
    return best;
}

static void place_by_labels(const fl_sample *sample, const fl_classes *groups,
                            const uint32_t *order, fl_place *homes)
{
    mixer m = {.groups = groups,
               .labels = fl_classes_of(sample, sample->request->strata, true),
               .folds = sample->request->folds};
    size_t labels = m.labels.count;
    fl_arena arena = {0};
    m.own = FL_ARENA_ARRAY(&arena, double, labels);
    m.spreads = FL_ARENA_ARRAY(&arena, double, labels);
    m.placed = fl_arena_zero(&arena, labels * m.folds, sizeof(double));
    double *skews = FL_ARENA_ARRAY(&arena, double, groups->count);
    for (uint32_t i = 0; i < groups->count; i++) {
        count_labels(&m, order[i]);
        skews[i] = deviation(m.own, labels, numpy_sum);
    }
    uint32_t *turns = fl_argsort_descending(skews, groups->count);
    for (uint32_t i = 0; i < groups->count; i++) {
        uint32_t group = order[turns[i]];
        count_labels(&m, group);
        homes[group] = evenest_fold(&m);
        for (size_t label = 0; label < labels; label++)
            m.placed[homes[group] * labels + label] += m.own[label];
    }
    free(turns);
    fl_arena_free(&arena);
    fl_classes_free(&m.labels);
}

static void fold_grouped(fl_sample *sample, fl_place *places)
{
    const fl_split_request *request = sample->request;
    fl_classes groups = fl_classes_of(sample, request->groups, true);
    uint32_t *order = fl_sequence(groups.count);
    fl_place *homes = fl_calloc(groups.count, sizeof *homes);
    maybe_shuffle(sample, order, groups.count);
    if (request->strata)
        place_by_labels(sample, &groups, order, homes);
    else if (request->shuffle)
        cut_evenly(order, groups.count, request->folds, homes);
    else
        place_by_size(&groups, order, request->folds, homes);
    for (uint32_t i = 0; i < sample->count; i++)
        places[sample->rows[i]] = homes[groups.of[i]];
    free(homes);
    free(order);
    fl_classes_free(&groups);
}

bool fl_like_folds(const fl_split_request *request, fl_assignment *out, fl_error *err)
{
    fl_sample sample = {.request = request};
    if (!fl_shuffler_start(&sample.shuffler, request->like, request->seed, err))
        return false;
    sample.rows = fl_calloc(request->rows, sizeof *sample.rows);
    for (uint32_t i = 0; i < request->rows; i++) {
        uint32_t row = out->order ? out->order[i] : i;
        if (out->splits[row] == FL_TRAIN)
            sample.rows[sample.count++] = row;
    }
    if (request->groups) {
        fold_grouped(&sample, out->folds);
    } else if (request->strata) {
        fold_stratified(&sample, out->folds);
    } else {
        maybe_shuffle(&sample, sample.rows, sample.count);
        cut_evenly(sample.rows, sample.count, request->folds, out->folds);
    }
    free(sample.rows);
    return true;
}
