/* What a model's side files say, for those who need no tokenizer. All results live in `arena`. */
#ifndef FL_TOKENIZE_MODEL_CONFIG_H
#define FL_TOKENIZE_MODEL_CONFIG_H

#include "base/job.h"
#include "value/value.h"

/* Reads a JSON file that must hold an object, such as a tokenizer_config.json. */
FL_MUST_USE bool fl_config_read(const char *path, fl_arena *arena, fl_value *out, fl_error *err);

/* A map of texts: `eos_token` and the other named tokens of `place`, which is as in
 * fl_tokenizer_options. `config`, unless NULL, is the path of its tokenizer_config.json. The
 * vocabulary is read only if it could change a name that occurs in `usage`. */
FL_MUST_USE bool fl_named_tokens(const char *place, const char *config, fl_str usage, fl_job *job,
                                 fl_arena *arena, fl_value *out, fl_error *err);

/* Whether `place` is a model's folder or name, not a single file or the built-in. */
bool fl_is_model(const char *place);
/* Whether a folder holds any kind of vocabulary. */
bool fl_has_vocabulary(const char *folder);

#endif
