/* Where the split put each row. Its parts are numbered: the splits, train first, and then each
 * fold's train and validation. Their rows are listed only when asked for, since a thousand folds'
 * would not fit in memory. Immutable once made. */
#ifndef FL_STAGE_SPLIT_PARTITION_H
#define FL_STAGE_SPLIT_PARTITION_H

#include "split/assign.h"
#include "stream/row_counts.h"

/* What became of the rows under --keep. */
typedef struct {
    uint64_t kept, added, removed, moved;
} fl_growth;

typedef struct fl_partition {
    const char *names[FL_MAX_SPLITS];
    size_t split_count;
    uint32_t rows, folds;
    bool is_in_time; /* a fold trains on what came before it; else on all the rest of train */
    fl_assignment places;
    fl_row_counts counts;   /* of the rows that are in no part */
    const char *key_fields; /* whose values a folder records, or NULL */
    bool has_growth;
    fl_growth growth;

    /* Each may be NULL, and is in a shard. */
    fl_categories *strata, *groups;
    const char *strata_fields;

    /* fl_partition_finish makes these, if there are folds. */
    fl_selection train;
    uint32_t *held_out;    /* the rows that fold 0 holds out, then fold 1's... */
    uint32_t *fold_starts; /* by fold, in `held_out`; one more for the end */
    fl_arena arena;
} fl_partition;

/* Call once the places are final. */
void fl_partition_finish(fl_partition *partition);
void fl_partition_free(fl_partition *partition);

static inline size_t fl_partition_part_count(const fl_partition *partition)
{
    return partition->split_count + 2 * (size_t)partition->folds;
}

static inline size_t fl_fold_part(const fl_partition *partition, size_t fold, bool is_held_out)
{
    return partition->split_count + 2 * fold + is_held_out;
}

/* -1 outside the folds. */
int fl_partition_fold(const fl_partition *partition, size_t part);
const char *fl_partition_name(const fl_partition *partition, size_t part);
/* Whether the part's rows are in the order of the divided stream. */
bool fl_partition_keeps_order(const fl_partition *partition, size_t part);
/* Positions in the divided stream. The caller frees them. */
fl_selection fl_partition_rows(const fl_partition *partition, size_t part);

/* Leaves out the strata and the groups. */
void fl_partition_save(const fl_partition *partition, fl_buf *out);
/* For a stream of so many rows. NULL if the bytes are damaged. */
fl_partition *fl_partition_load(fl_loader *from, uint64_t rows);

#endif
