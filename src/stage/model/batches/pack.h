/* --pack: a map that admits examples, and a gather for each strategy. */
#ifndef FL_STAGE_MODEL_BATCHES_PACK_H
#define FL_STAGE_MODEL_BATCHES_PACK_H

#include "batch/filler.h"
#include "stage/model/batches/batch_config.h"

FL_MUST_USE bool fl_bind_packing(const fl_batch_config *config, fl_padder padder,
                                 fl_binding *binding, fl_error *err);

#endif
