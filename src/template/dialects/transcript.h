/* A conversation through a chat template, with the part of the text that each turn gave. */
#ifndef FL_TEMPLATE_DIALECTS_TRANSCRIPT_H
#define FL_TEMPLATE_DIALECTS_TRANSCRIPT_H

#include "template/dialects/messages.h"
#include "template/template.h"

/* One conversation, of which any number of opening turns can be rendered. */
typedef struct {
    fl_renderer *renderer;
    const fl_template *template;
    fl_render_input settings; /* all but its row */
    fl_arena *arena;

    /* fl_transcriber_load sets these. */
    const fl_value *turns; /* as `transformers` shows them to a template */
    size_t count;
    const char **roles;   /* the address of each turn's role, ascending */
    fl_member *variables; /* the messages, the generation prompt, then the rest */
    size_t variable_count;
} fl_transcriber;

/* `defaults` is a map of the variables that the conversation's own outrank. */
void fl_transcriber_load(fl_transcriber *transcriber, const fl_conversation *conversation,
                         fl_value defaults);

/* Bytes that the template printed while its loop was at one turn. */
typedef struct {
    uint32_t start, end;
    size_t turn; /* FL_NONE outside every turn */
} fl_passage;

/* The rendering lasts until the renderer's next use; the rest is in the arena. */
typedef struct {
    fl_rendering rendering;
    FL_VEC(fl_passage) passages; /* they cover the text, in order */
    fl_span *extents;            /* by turn, from its first passage to its last; or empty */
} fl_transcript;

/* Renders the first `count` turns. */
FL_MUST_USE bool fl_transcribe(fl_transcriber *transcriber, size_t count, bool generation_prompt,
                               fl_transcript *out, fl_error *err);

/* False for a turn that the template leaves out, or prints outside its loop. */
static inline bool fl_has_passage(const fl_transcript *transcript, size_t turn)
{
    return transcript->extents[turn].end > 0;
}

static inline fl_str fl_turn_text(const fl_transcript *transcript, size_t turn)
{
    return fl_str_slice(transcript->rendering.text, transcript->extents[turn].start,
                        transcript->extents[turn].end);
}

/* A turn's text, or its last part's, without the reasoning that may open it. Both are stripped. */
fl_str fl_turn_answer(const fl_value *turn, fl_str *reasoning);

#endif
