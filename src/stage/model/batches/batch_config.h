/* The options of batches and packing. */
#ifndef FL_STAGE_MODEL_BATCHES_BATCH_CONFIG_H
#define FL_STAGE_MODEL_BATCHES_BATCH_CONFIG_H

#include "batch/packing.h"
#include "stage/stage.h"

typedef struct {
    fl_count batch_size;
    bool in_tokens;
    enum { FL_PAD_LEFT = 1, FL_PAD_RIGHT } pad;
    fl_integer pad_id;
    uint64_t devices;
    fl_count pack;
    fl_pack_strategy pack_strategy;
    uint64_t pack_window;
    fl_too_long too_long;
} fl_batch_config;

#endif
