/* A template of any dialect, ready for rows. */
#ifndef FL_STAGE_MODEL_PROMPT_RENDERER_H
#define FL_STAGE_MODEL_PROMPT_RENDERER_H

#include "stage/model/template_config.h"
#include "template/dialects/pair_texts.h"
#include "template/dialects/promptsource.h"

/* A rendered row of train, to stand before others. */
typedef struct {
    uint64_t number;
    fl_value content; /* text, or a chat's turns */
} fl_shot;

/* Immutable once bound. */
typedef struct {
    fl_template_mode mode;
    const char *name; /* for messages */
    fl_prompt prompt; /* plain Jinja has just the body */
    fl_chat *chat;
    fl_row_form form;
    const char *messages_field;
    const fl_schema *schema; /* NULL for a chat, whose variables are no fields */
    bool reads_whole_row, generation_prompt, adds_end, wants_mask;
    fl_train_on train_on;
    const fl_token_counter *counter; /* NULL unless the template counts tokens */
    int64_t now;
    uint64_t seed;

    size_t shot_count;
    FL_VEC(fl_shot) shots;     /* to draw from */
    const fl_mixture *mixture; /* of those rows, or NULL */
    bool shots_share_source;
} fl_prompt_renderer;

/* Adds what the template reads to the binding. The binding owns what it compiles. */
FL_MUST_USE bool fl_prompt_renderer_bind(const fl_template_config *config, fl_binding *binding,
                                         fl_prompt_renderer *out, fl_error *err);
/* Makes a chat's output have `trained`. Call it before any row. */
void fl_prompt_renderer_want_mask(fl_prompt_renderer *prompts, const fl_job *job);

/* It lives in the arena and the renderer. Any dialect's whole text is `result.input`. */
typedef struct {
    fl_prompted result;
    fl_spans trained;   /* bytes of a chat */
    fl_remarks remarks; /* on a chat */
    fl_pair_texts pair; /* its `count` is 0 unless the row is a pair */
    size_t shots_len;   /* the bytes of examples before the rendering */
} fl_rendered;

/* `job` may be NULL. */
FL_MUST_USE bool fl_render_prompt(const fl_prompt_renderer *prompts, fl_renderer *renderer,
                                  const fl_row *row, const fl_job *job, bool record_spans,
                                  fl_arena *arena, fl_rendered *out, fl_error *err);

#endif
