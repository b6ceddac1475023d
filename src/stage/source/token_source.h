/* A source of token files. Its tokenizer says how the ids are stored, and gives each row its text.
 */
#ifndef FL_STAGE_SOURCE_TOKEN_SOURCE_H
#define FL_STAGE_SOURCE_TOKEN_SOURCE_H

#include "stage/source/source_config.h"
#include "tokenize/tokenizer.h"

/* Lists the other file of a remote NAME.bin and NAME.idx, if there is one. */
FL_MUST_USE bool fl_open_token_pair(const char *path, const char *format, fl_job *job,
                                    fl_error *err);
/* The file of ids, for a path that names its index or the prefix of both; else the path. */
const char *fl_token_file_at(const char *path, fl_arena *arena);
/* Whether the dataset's files are token files. `*has_index` says if the first is Megatron's. */
bool fl_has_token_files(const fl_dataset *dataset, const char *format, bool *has_index);
/* Adds what the tokenizer says of a file without an index, where no flag does. */
fl_source_config fl_config_for_ids(const fl_source_config *config, const fl_tokenizer *tokenizer,
                                   fl_arena *arena);
FL_MUST_USE bool fl_bind_token_text(fl_binding *binding, const fl_tokenizer *tokenizer,
                                    fl_error *err);

#endif
