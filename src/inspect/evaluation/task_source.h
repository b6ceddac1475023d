/* An evaluation task says which subset and split of the source it is about. */
#ifndef FL_INSPECT_EVALUATION_TASK_SOURCE_H
#define FL_INSPECT_EVALUATION_TASK_SOURCE_H

#include "pipeline/pipeline.h"

/* Gives the recipe the task's --config and --split, where it has none. Any other recipe is left as
 * it is. */
FL_MUST_USE bool fl_choose_task_rows(fl_cache *cache, fl_recipe **recipe, fl_job *job,
                                     fl_error *err);

#endif
