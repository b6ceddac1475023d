/* The tokenizer stage, and the recipe's tokenizer for others who count tokens. */
#ifndef FL_PIPELINE_STAGES_TOKENIZE_H
#define FL_PIPELINE_STAGES_TOKENIZE_H

#include "pipeline/stage.h"
#include "tokenize/encoder.h"

extern const fl_stage_type fl_tokenize_stage;

/* The tokenizer that the recipe names, else its --chat model's, else the built-in one. It is
 * loaded once for the workspace. Returns a new reference. May download, so call it from a job. */
fl_tokenizer *fl_recipe_tokenizer(const fl_recipe *recipe, fl_workspace *workspace, fl_job *job,
                                  fl_error *err);

#endif
