/* A model's chat templates. Finding them may download, so do it in a job. */
#ifndef FL_STAGE_MODEL_CHAT_MODEL_H
#define FL_STAGE_MODEL_CHAT_MODEL_H

#include "stage/model/template_config.h"

/* Appends what fl_chat_compile takes: the recipe's own copy, or else what --chat names. `tokenizer`
 * may be NULL. */
FL_MUST_USE bool fl_describe_chat(const fl_template_config *config, const char *tokenizer,
                                  fl_job *job, fl_buf *out, fl_error *err);
/* Appends the names that --chat-template may take. They and the list live in `arena`. */
FL_MUST_USE bool fl_recipe_chat_names(const fl_recipe *recipe, fl_job *job, fl_arena *arena,
                                      fl_names *out, fl_error *err);
/* Writes the recipe's tokenizer as a model's folder, with the chat templates of the model that it
 * comes from. */
FL_MUST_USE bool fl_recipe_save_tokenizer(const fl_recipe *recipe, fl_cache *cache,
                                          const char *folder, bool replace, fl_job *job,
                                          fl_error *err);

#endif
