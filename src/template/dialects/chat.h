/* A model's chat template, applied as `transformers` applies it. */
#ifndef FL_TEMPLATE_DIALECTS_CHAT_H
#define FL_TEMPLATE_DIALECTS_CHAT_H

#include "template/dialects/messages.h"
#include "template/template.h"

typedef struct fl_chat fl_chat;

/* `description` is a JSON object of texts: `chat_template`, perhaps `tool_use`, and the model's
 * named tokens, which become variables. `source`, unless NULL, replaces its templates. */
fl_chat *fl_chat_compile(fl_str description, const char *source, fl_error *err);
/* Accepts NULL. */
void fl_chat_free(fl_chat *chat);
/* Of the default template. */
fl_str fl_chat_source(const fl_chat *chat);

typedef struct {
    fl_value messages;
    const fl_value *tools; /* may be NULL */
    bool generation_prompt, wants_mask;
} fl_chat_input;

/* All of it lives in the arena and the renderer. */
typedef struct {
    fl_rendering rendering;
    fl_spans trained;  /* the assistant's bytes, if they were asked for */
    const char *doubt; /* why a derived mask may be unsound, or NULL */
} fl_chatted;

/* `settings` gives all but its row. */
FL_MUST_USE bool fl_chat_apply(fl_renderer *renderer, const fl_chat *chat,
                               const fl_chat_input *input, const fl_render_input *settings,
                               fl_arena *arena, fl_chatted *out, fl_error *err);

#endif
