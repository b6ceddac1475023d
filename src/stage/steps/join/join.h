/* --join, which adds another input's fields to the rows whose keys it has. */
#ifndef FL_STAGE_STEPS_JOIN_JOIN_H
#define FL_STAGE_STEPS_JOIN_JOIN_H

#include "stage/stage.h"

typedef struct {
    fl_settings other;
    const char *on;
    enum { FL_LEFT_JOIN = 1, FL_INNER_JOIN, FL_SEMI_JOIN, FL_ANTI_JOIN } how;
} fl_join_config;

extern const fl_stage_type fl_join_stage;

#endif
