/* Text to tokens. An encoder belongs to one thread, and keeps its scratch memory and its
 * analyser from text to text: make one for many rows, not one a row. */
#ifndef FL_TOKENIZE_ENCODER_H
#define FL_TOKENIZE_ENCODER_H

#include "base/alloc.h"
#include "base/buf.h"
#include "tokenize/tokenizer.h"

/* The most bytes in one text. */
#define FL_MAX_TOKENIZED ((size_t)256 << 20)

/* The `sequence` and `word` of a special token that the post-processor added. */
#define FL_ADDED (-1)

typedef struct {
    uint32_t id;
    uint32_t start, end; /* code points of the original text */
    int32_t word;
    uint32_t type_id;
    int32_t sequence;       /* 0 for the first text, 1 for its pair */
    const fl_str *spelling; /* where it is not the vocabulary's; read it with fl_token_text */
} fl_token;

/* Zero is empty; free(tokens.items) releases it. */
typedef struct {
    fl_token *items;
    size_t count, capacity;
    bool are_words; /* from fl_encode_word */
} fl_tokens;

typedef FL_VEC(uint32_t) fl_ids;

static inline fl_str fl_token_text(const fl_tokenizer *tokenizer, const fl_token *token)
{
    return token->spelling ? *token->spelling : fl_tokenizer_spelling(tokenizer, token->id);
}

typedef struct fl_text_encoder fl_text_encoder;

/* Takes a reference to the tokenizer. */
FL_RETURNS_NONNULL fl_text_encoder *fl_text_encoder_new(const fl_tokenizer *tokenizer);
/* Accepts NULL. */
void fl_text_encoder_free(fl_text_encoder *encoder);

/* Appends the tokens of `text`, as the model gives them: fl_window_tokens finishes them. Their
 * spellings last until fl_text_encoder_reset. */
FL_MUST_USE bool fl_encode_text(fl_text_encoder *encoder, fl_str text, fl_tokens *out,
                                fl_error *err);
/* The same for one of the words that the user has cut: its tokens all get the number `word`, and
 * their offsets count from its start. */
FL_MUST_USE bool fl_encode_word(fl_text_encoder *encoder, fl_str text, int32_t word, fl_tokens *out,
                                fl_error *err);
/* Appends the ids that fl_encode_text's tokens would have, which is quicker. */
FL_MUST_USE bool fl_encode_ids(fl_text_encoder *encoder, fl_str text, fl_ids *out, fl_error *err);
/* Whether, since the last reset, a pattern has met a character that is of another Unicode version
 * than the system's Oniguruma, and so may have cut otherwise than in `tokenizers`. */
bool fl_text_encoder_has_doubt(const fl_text_encoder *encoder);
/* Call it between rows. */
void fl_text_encoder_reset(fl_text_encoder *encoder);

/* What the model is given, for showing. Zero is empty. */
typedef struct {
    fl_buf normalized;
    FL_VEC(uint32_t) morphemes; /* the code points of the original at which the analyser cut */
} fl_encoding_trace;

/* Later texts are also appended to `trace`, until it is set to NULL. Returns the one before. */
fl_encoding_trace *fl_text_encoder_trace(fl_text_encoder *encoder, fl_encoding_trace *trace);
void fl_encoding_trace_free(fl_encoding_trace *trace);

#endif
