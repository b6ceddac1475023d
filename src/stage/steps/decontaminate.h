/* --decontaminate. */
#ifndef FL_STAGE_STEPS_DECONTAMINATE_H
#define FL_STAGE_STEPS_DECONTAMINATE_H

#include "stage/stage.h"

typedef struct {
    fl_settings other;
    const char *field, *against_field, *against_split;
    fl_count ngram;
} fl_decontaminate_config;

extern const fl_stage_type fl_decontaminate_stage;

#endif
