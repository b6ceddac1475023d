/* Ids back to text. */
#ifndef FL_TOKENIZE_MODELS_DECODER_H
#define FL_TOKENIZE_MODELS_DECODER_H

#include "base/buf.h"
#include "tokenize/tokenizer.h"

typedef struct {
    const fl_tokenizer *tokenizer;
    enum { FL_SPACED_WORDS, FL_WORD_PIECES, FL_ENDED_WORDS, FL_MARKED_SPACES, FL_SPELT_BYTES } kind;
    bool adds_first_space;
} fl_id_decoder;

/* It borrows the tokenizer, and threads may share it. */
fl_id_decoder fl_id_decoder_of(const fl_tokenizer *tokenizer);
/* Appends the text of a list of ids, special tokens included. Bytes that make no character become
 * U+FFFD. Fails on an id that the vocabulary lacks. */
FL_MUST_USE bool fl_decode_ids(const fl_id_decoder *decoder, const fl_value *ids, fl_buf *out,
                               fl_error *err);

#endif
