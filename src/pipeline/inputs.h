/* A pipeline's other inputs: datasets or recipes, each with a pipeline of its own. */
#ifndef FL_PIPELINE_INPUTS_H
#define FL_PIPELINE_INPUTS_H

#include "pipeline/pipeline.h"

/* Those of fl_recipe_input in order, and then those that a command has opened; NULL past the last.
 * The pipeline owns them. */
fl_pipeline *fl_pipeline_input(fl_pipeline *pipeline, size_t index);
/* The rows of an input that no option names, as fl_bind_input would give them. The pipeline keeps
 * them. From now on its files count among the pipeline's. `name` is for messages. */
fl_stream *fl_pipeline_other(fl_pipeline *pipeline, const fl_recipe *recipe, const char *name,
                             fl_error *err);
/* Fails if an input's recipe would run a command that was not allowed. */
FL_MUST_USE bool fl_check_commands(const fl_recipe *recipe, const char *name, fl_error *err);
/* Fails, naming the file, if one of any input was cut, grown or replaced since it was opened. */
FL_MUST_USE bool fl_pipeline_unchanged(fl_pipeline *pipeline, fl_error *err);
/* Gives the recipe of another dataset the --skip-bad-rows of the one that reads it. */
void fl_pass_on_skipping(const fl_recipe *recipe, fl_recipe **other);

#endif
