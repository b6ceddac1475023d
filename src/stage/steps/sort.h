/* --sort and --sort-by-length. */
#ifndef FL_STAGE_STEPS_SORT_H
#define FL_STAGE_STEPS_SORT_H

#include "stage/stage.h"

typedef struct {
    const char *sort, *sort_by_length;
    bool descending;
} fl_sort_config;

extern const fl_stage_type fl_sort_stage;

#endif
