/* BERT's tasks. The source reads a task's lines, and this stage tokenizes its examples. */
#ifndef FL_STAGE_MODEL_TASK_H
#define FL_STAGE_MODEL_TASK_H

#include "stage/stage.h"

typedef struct {
    const char *task, *vocab, *phase;
    uint64_t max_seq_len;
    const char *do_lower_case;
} fl_task_config;

extern const fl_stage_type fl_task_stage;

#endif
