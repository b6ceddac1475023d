/* --class-label: names become class ids. */
#ifndef FL_STAGE_STEPS_CLASS_LABEL_H
#define FL_STAGE_STEPS_CLASS_LABEL_H

#include "stage/stage.h"

extern const fl_stage_type fl_class_label_stage;

#endif
