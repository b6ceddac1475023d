/* A row as the recipe's tokenizer sees it, with its labels. */
#ifndef FL_STAGE_MODEL_TOKENIZED_H
#define FL_STAGE_MODEL_TOKENIZED_H

#include "stage/model/tokenizing.h"

FL_MUST_USE bool fl_tokenizing_bind(const fl_tokenize_config *config, fl_binding *binding,
                                    fl_tokenizing *out, fl_error *err);
bool fl_tokenizing_has_labels(const fl_tokenizing *tokenizing);
/* Whether the labels are the ids that a causal model trains on. */
bool fl_tokenizing_has_loss(const fl_tokenizing *tokenizing);

/* `trace` may be NULL. */
FL_MUST_USE bool fl_tokenize_row(const fl_tokenizing *tokenizing, const fl_value *row,
                                 fl_encoding_trace *trace, fl_tokenized *out, fl_error *err);
/* Whether a text's one window is all its ids with the special ones, and no labels. */
bool fl_tokenizing_is_simple(const fl_tokenizing *tokenizing);
/* A quicker way to those ids, where it is. */
FL_MUST_USE bool fl_tokenize_ids(const fl_tokenizing *tokenizing, fl_str text, fl_tokenized *out,
                                 fl_error *err);
void fl_tokenize_window(const fl_tokenizing *tokenizing, fl_tokenized *row, size_t index);
/* The tokens of the current window that have a label. */
size_t fl_tokenized_trained(const fl_tokenized *row);
/* Whether the current window is left out, for having nothing to train on. */
bool fl_tokenized_is_untrained(const fl_tokenizing *tokenizing, const fl_tokenized *row);
/* Where a span lies in the current window; both are the start token's place if it is outside. */
fl_fit fl_tokenized_span(const fl_tokenized *row, size_t mark, size_t *first, size_t *last);
/* With the special tokens, and before any cut. */
size_t fl_tokenized_length(const fl_tokenizing *tokenizing, const fl_tokenized *row);
/* Of the current window. A preference is as long as its prompt and its longer answer. */
size_t fl_window_length(const fl_tokenizing *tokenizing, const fl_tokenized *row);
/* By how many tokens the row passes `limit`. A target that is tokenized alone must fit too. */
size_t fl_tokenized_excess(const fl_tokenizing *tokenizing, const fl_tokenized *row);
void fl_tokenized_free(fl_tokenized *row);

#endif
