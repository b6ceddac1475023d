/* Decides each row's split and fold. doc/splits.md states the algorithms; stored splits depend
 * on them, so for given rows, options and seed the result never changes. */
#ifndef FL_SPLIT_ASSIGN_H
#define FL_SPLIT_ASSIGN_H

#include "base/job.h"
#include "dataset/selection.h"
#include "split/categories.h"
#include "split/shuffle.h"
#include "split/sizes.h"

/* The index of a split or a fold, or one of these. */
typedef uint16_t fl_place;

enum {
    FL_TRAIN = 0,
    FL_UNPLACED = 0xFFFE, /* still to be decided */
    FL_NOWHERE = 0xFFFF,  /* in no split, or held out by no fold */
};

typedef struct {
    uint32_t rows;
    const fl_size *sizes; /* train, then validation, test and named splits, as there are any */
    size_t split_count;
    const fl_selection *train_rows; /* in place of sizes; the rest are the second split */
    uint32_t folds;                 /* inside train; 0 for none */
    uint64_t seed;
    bool shuffle;
    fl_like like;

    /* Each may be NULL. Under `like`, strata and groups have all their values. */
    const fl_categories *strata, *groups, *times;
    const char *strata_name, *groups_name; /* for messages */
    bool allow_rare;                       /* a label may have a single row */

    /* By row: where it stays, or FL_UNPLACED. Both NULL when nothing is kept. */
    const fl_place *kept_splits, *kept_folds;
} fl_split_request;

typedef struct {
    fl_place *splits; /* by row */
    fl_place *folds;  /* by row: the fold that holds it out; NULL without folds */
    uint32_t *order;  /* every row, in the order of a library's output; NULL if they ascend */
} fl_assignment;

/* No split and no fold is empty. On failure `out` holds nothing. */
FL_MUST_USE bool fl_assign(const fl_split_request *request, fl_job *job, fl_assignment *out,
                           fl_error *err);
void fl_assignment_free(fl_assignment *assignment);

#endif
