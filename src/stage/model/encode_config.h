/* The stage that encodes a table, or decodes one. What it fits is in its stream's fl_fitted. */
#ifndef FL_STAGE_MODEL_ENCODE_CONFIG_H
#define FL_STAGE_MODEL_ENCODE_CONFIG_H

#include "stage/stage.h"

typedef struct {
    bool encode;
    enum { FL_CONTINUOUS_PART = 1, FL_DISCRETE_PART } part;
    const char *target, *continuous, *discrete, *encoder, *encoder_text;
    bool decode;
} fl_encode_config;

extern const fl_stage_type fl_encode_stage;

#endif
