/* The tokenizer that a recipe names, else its --chat model's, else the built-in one. It is loaded
 * once for the cache. Loading may download, so do it in a job. */
#ifndef FL_STAGE_TOKENIZER_H
#define FL_STAGE_TOKENIZER_H

#include "stage/binding.h"
#include "template/template.h"
#include "tokenize/tokenizer.h"

/* It lives as long as the stage's operators. */
fl_tokenizer *fl_bind_tokenizer(fl_binding *binding, fl_error *err);
/* The same, for a stage of any phase. */
fl_tokenizer *fl_bind_tokenizer_ahead(fl_binding *binding, fl_error *err);
/* For `token_count`, in a stage of any phase. It lives as long as the stage's operators. */
const fl_token_counter *fl_bind_token_counter(fl_binding *binding, fl_error *err);
/* For code that is no stage. Returns a new reference. */
fl_tokenizer *fl_recipe_tokenizer(const fl_recipe *recipe, fl_cache *cache, fl_job *job,
                                  fl_error *err);
/* Its texts live in the recipe and in `arena`. */
fl_tokenizer_options fl_recipe_tokenizer_options(const fl_recipe *recipe, fl_arena *arena);

#endif
