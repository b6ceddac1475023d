/* The options that belong to no one stage. Stages read them through fl_shared. */
#ifndef FL_STAGE_COMMON_H
#define FL_STAGE_COMMON_H

#include "stage/stage.h"

typedef struct {
    uint64_t seed;
} fl_seed_config;

typedef struct {
    const char *field, *carry;
} fl_common_config;

extern const fl_stage_type fl_seed_stage, fl_common_stage;

#endif
