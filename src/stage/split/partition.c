#include "stage/split/partition.h"

#include <stdlib.h>

static bool is_held_out(const fl_partition *partition, uint32_t row)
{
    return partition->places.splits[row] == FL_TRAIN &&
           partition->places.folds[row] < partition->folds;
}

void fl_partition_finish(fl_partition *partition)
{
    if (partition->folds == 0)
        return;
    const fl_place *folds = partition->places.folds;
    /* A counting sort, in which each fold's start moves up one place as its rows go in. */
    uint32_t *starts = partition->fold_starts = fl_calloc(partition->folds + 2, sizeof *starts);
    partition->train = fl_selection_none(partition->rows);
    for (uint32_t row = 0; row < partition->rows; row++) {
        if (partition->places.splits[row] == FL_TRAIN)
            fl_selection_add(&partition->train, row);
        if (is_held_out(partition, row))
            starts[folds[row] + 2]++;
    }
    for (uint32_t fold = 0; fold < partition->folds; fold++)
        starts[fold + 2] += starts[fold + 1];
    partition->held_out = fl_calloc(starts[partition->folds + 1], sizeof *partition->held_out);
    for (uint32_t row = 0; row < partition->rows; row++)
        if (is_held_out(partition, row))
            partition->held_out[starts[folds[row] + 1]++] = row;
}

void fl_partition_free(fl_partition *partition)
{
    fl_assignment_free(&partition->places);
    fl_categories_unref(partition->strata);
    fl_categories_unref(partition->groups);
    fl_row_counts_free(&partition->counts);
    fl_selection_free(&partition->train);
    free(partition->held_out);
    free(partition->fold_starts);
    fl_arena_free(&partition->arena);
    free(partition);
}

int fl_partition_fold(const fl_partition *partition, size_t part)
{
    return part < partition->split_count ? -1 : (int)((part - partition->split_count) / 2);
}

static bool is_validation(const fl_partition *partition, size_t part)
{
    return (part - partition->split_count) % 2;
}

const char *fl_partition_name(const fl_partition *partition, size_t part)
{
    return part < partition->split_count    ? partition->names[part]
           : is_validation(partition, part) ? "validation"
                                            : "train";
}

bool fl_partition_keeps_order(const fl_partition *partition, size_t part)
{
    return part >= partition->split_count || !partition->places.order;
}

static fl_selection rows_in_given_order(const fl_partition *partition, size_t split)
{
    const fl_assignment *places = &partition->places;
    FL_VEC(uint64_t) order = {0};
    for (uint32_t i = 0; i < partition->rows; i++)
        if (places->splits[places->order[i]] == split)
            FL_PUSH(order, places->order[i]);
    return fl_selection_ordered(partition->rows, order.items, order.count);
}

static fl_selection rows_of_split(const fl_partition *partition, size_t split)
{
    fl_selection rows = fl_selection_none(partition->rows);
    for (uint64_t first = 0; first < partition->rows; first += 64) {
        uint64_t word = 0;
        for (uint64_t row = FL_MIN(first + 64, partition->rows); row-- > first;)
            word += word + (partition->places.splits[row] == split);
        rows.bits[first / 64] = word;
        rows.count += (uint64_t)__builtin_popcountll(word);
    }
    return rows;
}

fl_selection fl_partition_rows(const fl_partition *partition, size_t part)
{
    if (part < partition->split_count)
        return (partition->places.order ? rows_in_given_order : rows_of_split)(partition, part);
    size_t fold = (size_t)fl_partition_fold(partition, part);
    bool validates = is_validation(partition, part);
    fl_selection rows =
        validates ? fl_selection_none(partition->rows) : fl_selection_copy(&partition->train);
    uint32_t end =
        partition->fold_starts[partition->is_in_time && !validates ? partition->folds : fold + 1];
    for (uint32_t i = partition->fold_starts[fold]; i < end; i++)
        (validates ? fl_selection_add : fl_selection_remove)(&rows, partition->held_out[i]);
    return rows;
}
