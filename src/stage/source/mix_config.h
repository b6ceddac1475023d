/* A mixture, which stands in place of the source: rows drawn from several datasets or recipes. */
#ifndef FL_STAGE_SOURCE_MIX_CONFIG_H
#define FL_STAGE_SOURCE_MIX_CONFIG_H

#include "stage/stage.h"

typedef struct {
    fl_settings mix;
    const char *weights, *temperature, *rates;
    fl_count cap, size;
    enum { FL_STOP_AT_FIRST = 1, FL_STOP_AT_ALL } stop;
    const char *source_field;
} fl_mix_config;

extern const fl_stage_type fl_mix_stage;

#endif
