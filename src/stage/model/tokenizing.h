/* The tokenizer's settings, and what it keeps of the row at hand. */
#ifndef FL_STAGE_MODEL_TOKENIZING_H
#define FL_STAGE_MODEL_TOKENIZING_H

#include "stage/model/template_config.h"
#include "stage/model/tokenize_config.h"
#include "template/dialects/pairs.h"
#include "tokenize/placer.h"
#include "tokenize/windows.h"

/* Immutable once bound. */
typedef struct {
    fl_tokenizer *tokenizer;
    fl_window_options window;
    /* Under --too-long drop or error, --max-length is here, and the window cuts nothing. */
    size_t limit;
    bool refuses_long;
    fl_template_mode mode;         /* of the template that came before */
    fl_str fields[2], tags, spans; /* an unused one is empty */
    fl_str target, loss_spans;     /* the template's */
    fl_row_form form;
    fl_str prompt, rejected, end; /* the template's, for pairs */
    const fl_type *tag_type;
    const int64_t *continuing; /* by class, for --align all */
    bool aligns_all, causal, adds_end, spans_are_answers;
    bool trains_on_input, drops_untrained;
    size_t specials, closing; /* the post-processor's tokens, and those of them after the text */
    uint32_t last_special;    /* the last of the closing ones, or FL_NO_TOKEN */
} fl_tokenizing;

/* Of a prompt and its answers. The row's first tokens are those of the prompt and the first answer
 * together; its second are the other answer's, from the cut. A window has the one after the other.
 */
typedef struct {
    fl_tokens prompt; /* alone */
    size_t cut;       /* where the answers start */
    bool is_prefix;   /* all of `prompt` lies before the cut */
    bool is_plain;
    fl_tokens scratch;
    fl_buf texts[2]; /* plain ones, with their end token */
    fl_value values[2];
} fl_pair_tokens;

/* One thread's row at hand. It borrows from the row. Zero is empty. */
typedef struct {
    fl_text_encoder *encoder;
    const fl_value *values[2]; /* text, or a list of words */
    fl_tokens tokens[2], target;
    fl_buf joined; /* the input and the target, under --causal */
    fl_value joined_value;
    fl_pair_tokens pair;
    fl_windows windows;
    const fl_value *tags;
    fl_marks marks; /* the spans, or what a chat trains on */
    bool is_answer;
    fl_placer *placer; /* of the spans */

    /* Of one window. */
    fl_tokens window;
    size_t start_token; /* its place, or 0; found only for spans */
    FL_VEC(int64_t) labels;

    fl_ids ids; /* of fl_tokenize_ids, which sets nothing else */
    bool doubles_start;
} fl_tokenized;

#endif
