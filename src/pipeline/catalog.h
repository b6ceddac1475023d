/* Every option group and stage, in the order of the pipeline. */
#ifndef FL_PIPELINE_CATALOG_H
#define FL_PIPELINE_CATALOG_H

#include "stage/stage.h"

/* For fl_recipe_new. */
const fl_option_group *fl_stage_catalog(size_t index);
/* The stage that a group configures, or NULL. */
const fl_stage_type *fl_stage_of(const fl_option_group *group);

#endif
