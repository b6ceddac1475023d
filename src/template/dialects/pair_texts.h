/* A prompt and its answers through a chat template, as TRL renders them. */
#ifndef FL_TEMPLATE_DIALECTS_PAIR_TEXTS_H
#define FL_TEMPLATE_DIALECTS_PAIR_TEXTS_H

#include "template/dialects/chat.h"
#include "template/dialects/pairs.h"

/* They live in an arena, or borrow from the row. */
typedef struct {
    bool is_plain;
    size_t count;
    fl_str prompt;    /* alone */
    fl_str wholes[2]; /* the prompt and each answer together */
    size_t shared;    /* the bytes that all of these start with */
} fl_pair_texts;

/* `options` gives all but its conversation. With `wants_mask` the texts are those that TRL
 * tokenizes, whose prompt always has the generation prompt. `first` gets the remarks on the whole
 * row, and the first whole with the bytes in it that the options let carry loss. */
FL_MUST_USE bool fl_chat_apply_pair(fl_renderer *renderer, const fl_chat *chat, const fl_pair *pair,
                                    const fl_chat_input *options, const fl_render_input *settings,
                                    fl_arena *arena, fl_pair_texts *out, fl_chatted *first,
                                    fl_error *err);

#endif
