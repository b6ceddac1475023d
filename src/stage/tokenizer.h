/* The model that a recipe names: its tokenizer and its chat template. */
#ifndef FL_STAGE_TOKENIZER_H
#define FL_STAGE_TOKENIZER_H

#include "io/file.h"
#include "stream/cache.h"
#include "tokenize/tokenizer.h"

/* The tokenizer that the recipe names, else its --chat model's, else the built-in one. It is
 * loaded once for the workspace. Returns a new reference. May download, so call it from a job. */
fl_tokenizer *fl_recipe_tokenizer(const fl_recipe *recipe, fl_workspace *workspace, fl_job *job,
                                  fl_error *err);
/* Its texts live in the recipe and in `arena`. */
fl_tokenizer_options fl_recipe_tokenizer_options(const fl_recipe *recipe, fl_arena *arena);
/* Writes it as a model's folder, with the chat templates of the model that it comes from. */
FL_MUST_USE bool fl_recipe_save_tokenizer(const fl_recipe *recipe, fl_workspace *workspace,
                                          const char *folder, bool replace, fl_job *job,
                                          fl_error *err);

/* Appends what fl_chat_compile takes: the recipe's own copy, or else what --chat names. */
FL_MUST_USE bool fl_recipe_chat(const fl_recipe *recipe, fl_job *job, fl_buf *out, fl_error *err);
/* Appends the names that --chat-template may take. They and the list live in `arena`. May
 * download, so call it from a job. */
FL_MUST_USE bool fl_recipe_chat_names(const fl_recipe *recipe, fl_job *job, fl_arena *arena,
                                      fl_names *out, fl_error *err);
/* The templates of a model's folder or name, as `chat_template` of a tokenizer_config.json gives
 * them; null if there are none. They live in `arena`. */
FL_MUST_USE bool fl_model_templates(const char *model, fl_job *job, fl_arena *arena, fl_value *out,
                                    fl_error *err);

#endif
