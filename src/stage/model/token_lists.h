/* The lists that a window of tokens gives, as values or straight as JSON. */
#ifndef FL_STAGE_MODEL_TOKEN_LISTS_H
#define FL_STAGE_MODEL_TOKEN_LISTS_H

#include "stage/model/tokenized.h"

typedef enum {
    FL_INPUT_IDS,
    FL_TOKENS,
    FL_OFFSETS,
    FL_TYPE_IDS,
    FL_WORD_IDS,
    FL_ATTENTION_MASK,
    FL_SPECIAL_MASK,
    FL_ASSISTANT_MASK,
    FL_COMPLETION_MASK,
    FL_LABELS,
    FL_TOKEN_LISTS,
} fl_token_list;

/* Lists of numbers that have no nulls are arrays. */
fl_value fl_token_list_value(fl_token_list list, const fl_tokenizer *tokenizer,
                             const fl_tokenized *row, fl_arena *arena);
/* The bytes that fl_json_write would give that value, several times sooner. */
void fl_token_list_json(fl_token_list list, const fl_tokenizer *tokenizer, const fl_tokenized *row,
                        fl_buf *out);
void fl_ids_json(const fl_ids *ids, fl_buf *out);

#endif
