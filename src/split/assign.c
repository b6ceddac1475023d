/* Checks that a request can be met, and chooses the way to meet it. */
#include "split/assign.h"

#include <stdlib.h>

#include "base/number.h"
#include "split/like.h"

static fl_place *new_places(uint32_t rows, fl_place place)
{
    fl_place *places = fl_calloc(rows, sizeof *places);
    for (uint32_t row = 0; row < rows; row++)
        places[row] = place;
    return places;
}

static bool check_like(const fl_split_request *request, fl_error *err)
{
    bool has_sizes = request->split_count > 1 && !request->train_rows;
    const char *lacks = NULL;
    if (request->like == FL_LIKE_DATASETS && (request->folds || request->groups))
        lacks = request->folds ? "folds" : "split by group";
    else if (has_sizes && request->groups && request->strata)
        lacks = "held-out split that is both stratified and grouped";
    else if (has_sizes && !request->shuffle && (request->groups || request->strata))
        lacks = "unshuffled held-out split that is stratified or grouped";
    else if (request->kept_splits)
        lacks = "way to keep an earlier split";
    return !lacks || fl_fail(err, FL_BAD_USAGE, "%s has no %s; leave out --like",
                             request->like == FL_LIKE_SKLEARN ? "scikit-learn" : "datasets", lacks);
}

/* A held-out split needs two rows of each label, and folds need some label to reach them all. */
static bool check_labels(const fl_split_request *request, fl_error *err)
{
    const fl_categories *strata = request->strata;
    size_t parts = FL_MAX(request->split_count + 1, request->folds);
    if (strata->distinct * parts > FL_MAX_CELLS)
        return fl_fail(err, FL_BAD_INPUT,
                       "`%s` has %s values, too many to stratify by; cut numbers into ranges with "
                       "--quantiles 10, or join rare values with --pool-rare 10",
                       request->strata_name, fl_grouped(strata->distinct).text);
    uint32_t *counts = fl_categories_counts(strata);
    uint32_t singles = 0, single = 0, most = 0;
    for (uint32_t id = 0; id < strata->distinct; id++) {
        if (counts[id] == 1 && singles++ == 0)
            single = id;
        most = FL_MAX(most, counts[id]);
    }
    free(counts);
    if (singles && request->split_count > 1 && !request->train_rows && !request->allow_rare) {
        fl_arena arena = {0};
        fl_error_set(err, FL_BAD_INPUT,
                     "the value `%s` of `%s` has only 1 row, too few for %zu splits (%u of its %u "
                     "values %s so rare)",
                     fl_categories_label(strata, single, &arena), request->strata_name,
                     request->split_count, singles, strata->distinct, singles == 1 ? "is" : "are");
        fl_arena_free(&arena);
    } else if (most < request->folds) {
        fl_error_set(err, FL_BAD_INPUT,
                     "no value of `%s` has more than %u row%s, too few for %u folds",
                     request->strata_name, most, fl_plural(most), request->folds);
    } else {
        return true;
    }
    bool is_number = strata->values.count && fl_is_number(&strata->values.items[single]);
    return fl_advise(err, "%sjoin rare values with --pool-rare %zu, or stratify by another field",
                     is_number ? "cut numbers into ranges with --quantiles 10, " : "",
                     FL_MAX(request->split_count, request->folds));
}

/* Each new row of a group that has a kept row joins the first such row. */
static void follow_groups(const fl_division *division)
{
    const fl_categories *groups = division->groups;
    fl_place *homes = new_places(groups->distinct, FL_UNPLACED);
    for (uint32_t row = division->rows; row-- > 0;)
        if (division->places[row] < FL_UNPLACED)
            homes[groups->ids.items[row]] = division->places[row];
    for (uint32_t row = 0; row < division->rows; row++)
        if (division->places[row] == FL_UNPLACED)
            division->places[row] = homes[groups->ids.items[row]];
    free(homes);
}

static bool divide(const fl_split_request *request, const fl_division *division, fl_job *job,
                   fl_error *err)
{
    if (request->times) {
        fl_divide_by_time(division, request->times);
    } else if (request->kept_splits) {
        if (division->groups)
            follow_groups(division);
        return fl_divide_groups(division, job, err);
    } else if (!division->groups) {
        fl_divide_rows(division);
    } else if (!division->shuffle && !division->strata) {
        fl_divide_runs(division);
    } else {
        return fl_divide_groups(division, job, err);
    }
    return true;
}

static fl_division division_of(const fl_split_request *request, fl_place *places, uint64_t stage)
{
    return (fl_division){.rows = request->rows,
                         .places = places,
                         .strata = request->strata,
                         .groups = request->groups,
                         .seed = fl_hash_combine(request->seed, stage),
                         .shuffle = request->shuffle};
}

/* The order in which splits take their rows. Shuffled, test is first and train last, so that test
 * stays as it is when another split is added. Otherwise it is their own order. */
static void line_up(const fl_split_request *request, fl_place *lineup)
{
    size_t count = request->split_count, lined = 0;
    if (!request->shuffle || request->times) {
        for (; lined < count; lined++)
            lineup[lined] = (fl_place)lined;
        return;
    }
    for (int want_test = 1; want_test >= 0; want_test--)
        for (size_t split = 1; split < count; split++)
            if ((strcmp(request->sizes[split].name, "test") == 0) == want_test)
                lineup[lined++] = (fl_place)split;
    lineup[lined] = FL_TRAIN;
}

static bool too_few_groups(const fl_split_request *request, size_t needed, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT,
                   "`%s` has %u group%s, and these splits%s need %zu; ask for fewer, or group by "
                   "another field",
                   request->groups_name, request->groups->distinct,
                   fl_plural(request->groups->distinct), request->folds ? " and folds" : "",
                   needed);
}

static bool assign_sizes(const fl_split_request *request, fl_job *job, fl_place *places,
                         fl_error *err)
{
    uint32_t by_split[FL_MAX_SPLITS], sizes[FL_MAX_SPLITS + 1], least[FL_MAX_SPLITS + 1];
    fl_place lineup[FL_MAX_SPLITS + 1] = {0}, turns[FL_MAX_SPLITS];
    size_t count = request->split_count, needed = 0;
    if (!fl_sizes_resolve(request->sizes, count, request->rows, "rows", false, by_split, err))
        return false;
    line_up(request, lineup);
    lineup[count] = FL_NOWHERE;
    sizes[count] = request->rows;
    least[count] = 0;
    for (size_t turn = 0; turn < count; turn++) {
        turns[lineup[turn]] = (fl_place)turn;
        sizes[count] -= sizes[turn] = by_split[lineup[turn]];
        needed += least[turn] = lineup[turn] == FL_TRAIN ? FL_MAX(request->folds, 1) : 1;
    }
    if (request->groups && request->groups->distinct < needed)
        return too_few_groups(request, needed, err);

    const fl_place *kept = request->times ? NULL : request->kept_splits;
    for (uint32_t row = 0; row < request->rows; row++)
        places[row] = kept && kept[row] != FL_UNPLACED ? turns[kept[row]] : FL_UNPLACED;
    fl_division division = division_of(request, places, 1);
    division.parts = count + (sizes[count] > 0);
    division.sizes = sizes;
    division.least_groups = least;
    if (!divide(request, &division, job, err))
        return false;
    for (uint32_t row = 0; row < request->rows; row++)
        places[row] = lineup[places[row]];
    return true;
}

/* Where rows were placed with no regard to what is kept, that still has the last word. */
static void restore_kept(const fl_place *kept, const fl_place *splits, uint32_t rows,
                         fl_place *places)
{
    for (uint32_t row = 0; kept && row < rows; row++)
        if (kept[row] != FL_UNPLACED && (!splits || splits[row] == FL_TRAIN))
            places[row] = kept[row];
}

static bool assign_splits(const fl_split_request *request, fl_job *job, fl_assignment *out,
                          fl_error *err)
{
    if (request->split_count == 1)
        return true;
    if (request->train_rows) {
        for (uint32_t row = 0; row < request->rows; row++)
            out->splits[row] = !fl_selection_has(request->train_rows, row);
    } else if (request->like != FL_LIKE_OURS && !request->times) {
        return fl_like_splits(request, out, err);
    } else if (!assign_sizes(request, job, out->splits, err)) {
        return false;
    }
    restore_kept(request->kept_splits, NULL, request->rows, out->splits);
    return true;
}

static bool check_folds(const fl_split_request *request, const fl_place *splits, uint32_t rows,
                        fl_error *err)
{
    const char *where = request->split_count > 1 ? " in train" : "";
    uint32_t needed = request->folds + (request->times != NULL);
    if (rows < needed)
        return fl_fail(err, FL_BAD_INPUT,
                       "%u folds need %u rows, but there %s only %u%s; ask for fewer folds",
                       request->folds, needed, rows == 1 ? "is" : "are", rows, where);
    if (!request->groups)
        return true;
    bool *seen = fl_calloc(request->groups->distinct, sizeof *seen);
    uint32_t groups = 0;
    for (uint32_t row = 0; row < request->rows; row++) {
        if (splits[row] == FL_TRAIN && !seen[request->groups->ids.items[row]]) {
            seen[request->groups->ids.items[row]] = true;
            groups++;
        }
    }
    free(seen);
    return groups >= needed ||
           fl_fail(err, FL_BAD_INPUT,
                   "%u folds need %u groups, but `%s` has only %u%s; ask for fewer folds, or "
                   "group by another field",
                   needed, needed, request->groups_name, groups, where);
}

/* The earliest rows are never held out, and each fold is a later block of equal size. */
static void assign_time_folds(const fl_split_request *request, uint32_t rows, fl_assignment *out)
{
    uint32_t sizes[FL_MAX_FOLDS + 1];
    uint32_t block = (uint32_t)(rows / ((uint64_t)request->folds + 1));
    sizes[0] = rows - block * request->folds;
    for (uint32_t fold = 1; fold <= request->folds; fold++)
        sizes[fold] = block;
    fl_division division = division_of(request, out->folds, 2);
    division.parts = request->folds + 1;
    division.sizes = sizes;
    fl_divide_by_time(&division, request->times);
    for (uint32_t row = 0; row < request->rows; row++)
        if (out->folds[row] != FL_NOWHERE)
            out->folds[row] = out->folds[row] == 0 ? FL_NOWHERE : (fl_place)(out->folds[row] - 1);
}

static bool assign_folds(const fl_split_request *request, fl_job *job, fl_assignment *out,
                         fl_error *err)
{
    uint32_t rows = 0;
    out->folds = new_places(request->rows, FL_NOWHERE);
    for (uint32_t row = 0; row < request->rows; row++) {
        if (out->splits[row] == FL_TRAIN) {
            out->folds[row] = FL_UNPLACED;
            rows++;
        }
    }
    if (!check_folds(request, out->splits, rows, err))
        return false;
    if (request->times)
        assign_time_folds(request, rows, out);
    restore_kept(request->kept_folds, out->splits, request->rows, out->folds);
    if (request->times)
        return true;
    if (request->like != FL_LIKE_OURS)
        return fl_like_folds(request, out, err);

    uint32_t sizes[FL_MAX_FOLDS];
    for (uint32_t fold = 0; fold < request->folds; fold++)
        sizes[fold] = rows / request->folds + (fold < rows % request->folds);
    fl_division division = division_of(request, out->folds, 2);
    division.parts = request->folds;
    division.sizes = sizes;
    division.equal = true;
    return divide(request, &division, job, err);
}

/* The first of `count` places that no row has, or `count`. */
static size_t first_empty(const fl_place *places, uint32_t rows, size_t count)
{
    bool used[FL_MAX_FOLDS] = {0};
    size_t unused = count, place = 0;
    for (uint32_t row = 0; row < rows && unused > 0; row++) {
        if (places[row] < count && !used[places[row]]) {
            used[places[row]] = true;
            unused--;
        }
    }
    while (place < count && used[place])
        place++;
    return place;
}

static bool check_filled(const fl_split_request *request, const fl_assignment *made, fl_error *err)
{
    size_t split = first_empty(made->splits, request->rows, request->split_count);
    size_t fold = made->folds ? first_empty(made->folds, request->rows, request->folds) : 0;
    if (split < request->split_count)
        fl_error_set(err, FL_BAD_INPUT, "%s would get none of the %u rows",
                     request->sizes[split].name, request->rows);
    else if (fold < request->folds)
        fl_error_set(err, FL_BAD_INPUT, "fold %zu of %u would be empty", fold, request->folds);
    else
        return true;
    if (request->kept_splits)
        return fl_advise(err, "--keep holds the rows elsewhere, so ask for the splits and folds of "
                              "that export, or leave out --keep");
    return fl_advise(err, split < request->split_count ? "list some rows in --train-rows, not all"
                                                       : "leave out --like, and none is");
}

bool fl_assign(const fl_split_request *request, fl_job *job, fl_assignment *out, fl_error *err)
{
    *out = (fl_assignment){0};
    if (request->rows == 0)
        return fl_fail(err, FL_BAD_INPUT, "there are no rows to split");
    if (request->like != FL_LIKE_OURS && !request->times && !check_like(request, err))
        return false;
    if (request->strata && !check_labels(request, err))
        return false;
    out->splits = new_places(request->rows, FL_TRAIN);
    if (assign_splits(request, job, out, err) &&
        (!request->folds || assign_folds(request, job, out, err)) &&
        check_filled(request, out, err))
        return true;
    fl_assignment_free(out);
    return false;
}

void fl_assignment_free(fl_assignment *assignment)
{
    free(assignment->splits);
    free(assignment->folds);
    free(assignment->order);
    *assignment = (fl_assignment){0};
}
