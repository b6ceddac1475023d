/* Which bytes of a rendered chat carry loss. An assistant's turn runs from the end of the
 * generation prompt through the token that ends it, and the white space after that. */
#ifndef FL_TEMPLATE_DIALECTS_LOSS_MASK_H
#define FL_TEMPLATE_DIALECTS_LOSS_MASK_H

#include "template/dialects/transcript.h"

typedef enum { FL_TRAIN_ASSISTANT, FL_TRAIN_LAST, FL_TRAIN_ALL } fl_train_on;

/* How a template opens and ends an assistant's turn, whatever the chat. Zero is the usual. */
typedef struct {
    fl_str prompt; /* the generation prompt after a user's turn */
    enum {
        FL_ENDS_ITSELF,
        FL_ENDS_LATE,      /* its end token is printed with whatever follows */
        FL_ENDS_AT_MARKER, /* it has none, and the next role's marker serves */
    } ending;
} fl_turn_form;

/* Tries the template on a small chat. The result lives in the transcriber's arena. */
fl_turn_form fl_find_turn_form(fl_transcriber *transcriber, fl_value defaults);

typedef struct {
    fl_turn_form form;
    fl_train_on train_on;
    bool generation_prompt; /* the text ends with one */
    bool adds_end;          /* the tokenizer will put an end token after it */
    size_t examples_end;    /* the assistant's turns before this one are examples */
} fl_mask_options;

/* Uses the renderer again, so `whole` must have its text in the arena. Remarks on a mask that may
 * be wrong, and fails if there can be none. */
FL_MUST_USE bool fl_mask_loss(fl_transcriber *transcriber, fl_transcript *whole,
                              const fl_mask_options *options, fl_spans *trained,
                              fl_remarks *remarks, fl_error *err);

#endif
