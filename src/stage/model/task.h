/* A BERT task's folder as a source. */
#ifndef FL_STAGE_MODEL_TASK_H
#define FL_STAGE_MODEL_TASK_H

#include "batch/tasks.h"
#include "pipeline/pipeline.h"
#include "recipe/recipe.h"
#include "stream/stream.h"

/* NULL if the recipe has none. */
const fl_task *fl_recipe_task(const fl_recipe *recipe);
/* The examples in the lines of the task's file. Returns a new reference. */
fl_stream *fl_task_examples(const fl_request *request, fl_stream *lines, fl_error *err);
FL_MUST_USE bool fl_task_pad_id(const fl_recipe *recipe, int64_t *id, fl_error *err);

#endif
