/* The ids of a prompt and its answers, cut as TRL's trainers cut them. */
#ifndef FL_STAGE_MODEL_PAIR_TOKENS_H
#define FL_STAGE_MODEL_PAIR_TOKENS_H

#include "stage/model/tokenizing.h"
#include "template/template.h"

#define FL_NOT_A_PREFIX                                                                          \
    "the prompt's tokens are no prefix of the whole's, so the answer starts where they differ, " \
    "and the prompt's end is never trained on"

/* These are the parts of fl_tokenize_row and fl_tokenize_window for pairs. */
FL_MUST_USE bool fl_tokenize_pair(const fl_tokenizing *tokenizing, const fl_value *row,
                                  fl_tokenized *out, fl_error *err);
void fl_pair_window(fl_tokenized *row);
/* Labels the tokens that have no label yet, and takes the prompt's out of the loss. */
void fl_label_pair(const fl_tokenizing *tokenizing, fl_tokenized *row);

/* The places in the window of a preference's prompt (0), and of its answers (1 and 2). */
fl_span fl_pair_part(const fl_tokenized *row, size_t part);

/* These two give arrays. The mask is all ones, until a batch pads it. */
fl_value fl_pair_part_ids(const fl_tokenized *row, size_t part, fl_arena *arena);
fl_value fl_pair_part_mask(const fl_tokenized *row, size_t part, fl_arena *arena);

#endif
