/* A model's chat template, applied as `transformers` applies it. */
#ifndef FL_TEMPLATE_DIALECTS_CHAT_H
#define FL_TEMPLATE_DIALECTS_CHAT_H

#include "io/file.h"
#include "template/dialects/loss_mask.h"

typedef struct fl_chat fl_chat;

/* `description` is a JSON object of texts: `chat_template`, perhaps `tool_use`, and the model's
 * named tokens, which become variables. `source`, unless NULL, replaces its templates. */
fl_chat *fl_chat_compile(fl_str description, const char *source, fl_error *err);
/* Accepts NULL. */
void fl_chat_free(fl_chat *chat);
/* Of the default template. */
fl_str fl_chat_source(const fl_chat *chat);
/* Its `eos_token`; empty if it has none. */
fl_str fl_chat_end_token(const fl_chat *chat);
/* Takes NAME=JSON, or several with spaces between. They outrank the named tokens, and a row's
 * `chat_template_kwargs` outrank them. Warns of a name that no template reads. */
FL_MUST_USE bool fl_chat_set_variables(fl_chat *chat, fl_str assignments, fl_job *job,
                                       fl_error *err);
/* Takes the next NAME=JSON off `*rest`. `*json` is the value as it was typed. */
FL_MUST_USE bool fl_take_chat_variable(fl_str *rest, fl_arena *arena, fl_member *out, fl_str *json,
                                       fl_error *err);
/* Adds the variables that its templates read, and that neither a row nor the model gives. */
void fl_chat_list_variables(const fl_chat *chat, fl_arena *arena, fl_names *out);
/* Learns how its templates open and end a turn, which a mask needs. `job` may be NULL. */
void fl_chat_prepare_masks(fl_chat *chat, const fl_job *job);

typedef struct {
    fl_conversation conversation;
    bool generation_prompt, adds_end, wants_mask;
    fl_train_on train_on;
    size_t examples_end; /* the assistant's turns before this one are examples */
} fl_chat_input;

/* All of it lives in the arena and the renderer. */
typedef struct {
    fl_str text;
    fl_spans trained;   /* the bytes that carry loss, if they were asked for */
    fl_remarks remarks; /* the conversation's, and those on its text and mask */
} fl_chatted;

/* `settings` gives all but its row. */
FL_MUST_USE bool fl_chat_apply(fl_renderer *renderer, const fl_chat *chat,
                               const fl_chat_input *input, const fl_render_input *settings,
                               fl_arena *arena, fl_chatted *out, fl_error *err);

/* Only the text, with the generation prompt or else up to the end of the last turn's content, as
 * `continue_final_message` gives it. It lives in the arena. */
FL_MUST_USE bool fl_chat_open(fl_renderer *renderer, const fl_chat *chat,
                              const fl_conversation *conversation, bool continues,
                              const fl_render_input *settings, fl_arena *arena, fl_str *out,
                              fl_error *err);

#endif
