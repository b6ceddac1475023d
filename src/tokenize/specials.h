/* The tokens that a tokenizer marks as special. Qwen's <think> is an added token, and not one. */
#ifndef FL_TOKENIZE_SPECIALS_H
#define FL_TOKENIZE_SPECIALS_H

#include "tokenize/tokenizer.h"

/* Immutable. It borrows the tokenizer. */
typedef struct fl_specials fl_specials;

FL_RETURNS_NONNULL fl_specials *fl_specials_new(const fl_tokenizer *tokenizer);
/* Accepts NULL. */
void fl_specials_free(fl_specials *specials);

bool fl_specials_have(const fl_specials *specials, uint32_t id);
/* The first at or after `*at` that the tokenizer would cut out of the text, past which `*at` moves;
 * or the empty text. */
fl_str fl_specials_find(const fl_specials *specials, fl_str text, size_t *at);

#endif
