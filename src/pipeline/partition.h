/* The split: a selection that has several results. It stands between the steps and the template,
 * so rows are assigned before anything multiplies them. */
#ifndef FL_PIPELINE_PARTITION_H
#define FL_PIPELINE_PARTITION_H

#include "pipeline/stage.h"

typedef struct {
    const char *name;  /* "test"; inside a fold, "train" or "validation" */
    int fold;          /* -1 outside the folds */
    fl_selection rows; /* positions in the divided stream */
} fl_part;

typedef struct {
    fl_part *parts; /* the splits, train first; then each fold's train and validation */
    size_t count;
    fl_tally tally; /* rows that are in no part */
    fl_arena arena;
} fl_partition;

extern const fl_option_group fl_split_options;

/* Whether the recipe asks for sizes, folds or given rows. */
bool fl_recipe_divides(const fl_recipe *recipe);

/* Divides `binding->input`. */
FL_MUST_USE bool fl_partition_make(fl_binding *binding, fl_partition *out, fl_error *err);
void fl_partition_free(fl_partition *partition);

#endif
