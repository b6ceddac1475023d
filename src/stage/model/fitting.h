/* Fits the tabular encoder on the train rows. */
#ifndef FL_STAGE_MODEL_FITTING_H
#define FL_STAGE_MODEL_FITTING_H

#include "stage/model/encode_config.h"
#include "tabular/encoder.h"

/* The encoder lives as long as the stage's operators. */
const fl_table_encoder *fl_bind_fitted_encoder(const fl_encode_config *config, fl_binding *binding,
                                               fl_error *err);

#endif
