/* --token-budget, which keeps the first rows of each part. */
#ifndef FL_STAGE_MODEL_BATCHES_BUDGET_H
#define FL_STAGE_MODEL_BATCHES_BUDGET_H

#include "stage/stage.h"

typedef struct {
    fl_count token_budget;
} fl_budget_config;

extern const fl_stage_type fl_budget_stage;

#endif
