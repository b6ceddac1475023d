/* The tabular encoder that a stage has fitted or loaded. */
#ifndef FL_STAGE_MODEL_ENCODE_H
#define FL_STAGE_MODEL_ENCODE_H

#include "stage/stage.h"
#include "tabular/encoder.h"

/* NULL unless `stage`, which may be NULL, is the encoder's. */
const fl_table_encoder *fl_stage_encoder(const fl_stage *stage);

#endif
