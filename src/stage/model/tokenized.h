/* A row as the recipe's tokenizer sees it, with its labels. The tokenizer stage and the screens
 * both use it. */
#ifndef FL_STAGE_MODEL_TOKENIZED_H
#define FL_STAGE_MODEL_TOKENIZED_H

#include "stage/model/prompt_renderer.h"
#include "tokenize/alignment.h"
#include "tokenize/windows.h"

/* Immutable once bound. */
typedef struct {
    fl_tokenizer *tokenizer;
    fl_window_options window;
    fl_template_mode mode;         /* of the template that came before */
    fl_str fields[2], tags, spans; /* an unused one is empty */
    const fl_type *tag_type;
    const int64_t *continuing; /* by class, for --align all */
    bool aligns_all, causal, adds_end;
    bool trains_on_input, drops_untrained;
} fl_encoding;

/* Unref the tokenizer after a failure too. */
FL_MUST_USE bool fl_encoding_bind(fl_binding *binding, fl_encoding *out, fl_error *err);
bool fl_encoding_has_labels(const fl_encoding *encoding);
/* Whether the labels are the ids that a causal model trains on. */
bool fl_encoding_has_loss(const fl_encoding *encoding);

/* One thread's row at hand. It borrows from the row. Zero is empty. */
typedef struct {
    fl_text_encoder *encoder;
    const fl_value *values[2]; /* text, or a list of words */
    fl_tokens tokens[2], target;
    fl_buf joined; /* the input and the target, under --causal */
    fl_value joined_value;
    fl_windows windows;
    const fl_value *tags;
    fl_marks marks; /* the spans, or what a chat trains on */
    bool is_answer;

    /* Of one window. */
    fl_tokens window;
    FL_VEC(int64_t) labels;
} fl_encoded;

FL_MUST_USE bool fl_encode_row(const fl_encoding *encoding, const fl_value *row, fl_encoded *out,
                               fl_error *err);
void fl_encode_window(const fl_encoding *encoding, fl_encoded *row, size_t index);
/* The tokens of the current window that have a label. */
size_t fl_encoded_trained(const fl_encoded *row);
/* Whether the current window is left out, for having nothing to train on. */
bool fl_encoded_is_untrained(const fl_encoding *encoding, const fl_encoded *row);
/* Where a span lies in the current window; both are the start token's place if it is outside. */
fl_fit fl_encoded_span(const fl_encoding *encoding, const fl_encoded *row, size_t mark,
                       size_t *first, size_t *last);
/* With the special tokens, and before any cut. */
size_t fl_encoded_length(const fl_encoding *encoding, const fl_encoded *row);
void fl_encoded_free(fl_encoded *row);

#endif
