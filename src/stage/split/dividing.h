/* Reads what the split's options ask for, and decides each row's place. */
#ifndef FL_STAGE_SPLIT_DIVIDING_H
#define FL_STAGE_SPLIT_DIVIDING_H

#include "stage/split/partition.h"
#include "stage/split/split_config.h"

typedef struct {
    const fl_split_config *config;
    uint64_t seed;
    fl_stream *rows;
    fl_stream *const *others; /* the source's own held-out splits, for --drop-leaks */
    size_t other_count;
    fl_job *job;
} fl_split_input;

/* NULL on failure. */
fl_partition *fl_divide(const fl_split_input *input, fl_error *err);

#endif
