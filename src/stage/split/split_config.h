/* The split, which stands between the steps and the template, so that rows are assigned before
 * anything multiplies them. */
#ifndef FL_STAGE_SPLIT_SPLIT_CONFIG_H
#define FL_STAGE_SPLIT_SPLIT_CONFIG_H

#include "stage/stage.h"

typedef struct {
    const char *test_size, *validation_size, *train_size;
    fl_settings size;
    const char *train_rows;
    fl_count folds;
    const char *stratify;
    uint64_t quantiles, pool_rare;
    const char *group, *time, *date_order;
    bool no_shuffle;
    const char *like, *key, *keep, *drop_leaks, *group_duplicates, *similarity;
} fl_split_config;

extern const fl_stage_type fl_split_stage;

#endif
