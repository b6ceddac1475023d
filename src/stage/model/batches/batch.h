/* Batches and packing. */
#ifndef FL_STAGE_MODEL_BATCHES_BATCH_H
#define FL_STAGE_MODEL_BATCHES_BATCH_H

#include "stage/model/batches/batch_config.h"

extern const fl_stage_type fl_batch_stage;

#endif
