/* A promptsource template, applied as T0 applies it. */
#ifndef FL_TEMPLATE_DIALECTS_PROMPTSOURCE_H
#define FL_TEMPLATE_DIALECTS_PROMPTSOURCE_H

#include "template/template.h"

#define FL_NO_LABEL "<NO LABEL>"

typedef struct {
    fl_template *body;
    fl_template *choices;   /* or NULL */
    fl_value fixed_choices; /* their list, in that template, if no row can change it; else null */
} fl_prompt;

/* `choices` may be NULL. Free the prompt after a failure too. */
FL_MUST_USE bool fl_prompt_compile(const char *body, const char *choices, fl_prompt *out,
                                   fl_error *err);
void fl_prompt_free(fl_prompt *prompt);
/* Whether a template's name stands for this field, in which each "-" counts as "_". */
bool fl_prompt_names_field(fl_str name, fl_str field);

/* All of it lives in the arena and the renderer. */
typedef struct {
    const char *dropped; /* why T0 leaves the row out, or NULL */
    fl_str input, target;
    fl_value choices;           /* a list of texts, or null */
    fl_rendering rendering;     /* before it was cut at ||| */
    size_t input_at, target_at; /* where the two are in that text */
} fl_prompted;

FL_MUST_USE bool fl_prompt_apply(fl_renderer *renderer, const fl_prompt *prompt,
                                 const fl_render_input *input, fl_arena *arena, fl_prompted *out,
                                 fl_error *err);

/* Appends the task name that T0 gives a template. `subset` may be NULL. */
void fl_task_name(const char *dataset, const char *subset, const char *template, fl_buf *out);

#endif
