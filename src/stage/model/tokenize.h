/* What a review reads of the tokenizer stage, after it has mapped a row. */
#ifndef FL_STAGE_MODEL_TOKENIZE_H
#define FL_STAGE_MODEL_TOKENIZE_H

#include "stage/stage.h"

typedef struct {
    size_t tokens; /* with the special ones, and before any cut */
    size_t unknown, characters;
    size_t labelled, trained; /* of those that were written with a loss mask */
} fl_token_counts;

fl_token_counts fl_tokenized_counts(const fl_stage *stage, const void *local);

#endif
