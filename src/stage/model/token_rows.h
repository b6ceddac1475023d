/* The operator that gives a row for each window of a row's tokens. */
#ifndef FL_STAGE_MODEL_TOKEN_ROWS_H
#define FL_STAGE_MODEL_TOKEN_ROWS_H

#include "stage/model/tokenize_config.h"

FL_MUST_USE bool fl_bind_token_rows(const void *config, fl_binding *binding, fl_error *err);

/* Whether the rows have their ids from a token file, and the recipe names a tokenizer just to read
 * that. The stage then does nothing. `rows` may be NULL. */
bool fl_keeps_source_ids(const fl_recipe *recipe, const fl_stream *rows);

#endif
