/* Jinja, compiled once and rendered for each row. Values behave and print as Python's do. A
 * running template can read its row and nothing else, and its steps, depth and output are bounded.
 */
#ifndef FL_TEMPLATE_TEMPLATE_H
#define FL_TEMPLATE_TEMPLATE_H

#include "base/alloc.h"
#include "base/job.h"
#include "value/schema.h"
#include "value/value.h"

typedef enum {
    FL_JINJA,
    FL_JINJA_PROMPT,  /* promptsource's extras, and its cut of each printed expression */
    FL_JINJA_CHOICES, /* the extras alone */
    FL_JINJA_CHAT,    /* as transformers sets Jinja up */
    FL_JINJA_EXPRESSION,
    FL_JINJA_TASK, /* as lm-evaluation-harness sets it up: an undefined value is an error */
} fl_dialect;

/* The name of the whole row, for fields whose own names are no identifiers: row["a b"]. */
#define FL_WHOLE_ROW "row"

/* Immutable, so threads may share it. */
typedef struct fl_template fl_template;
typedef struct fl_includes fl_includes;

/* An error has the line and column, in the message too. */
fl_template *fl_template_compile(fl_str source, fl_dialect dialect, fl_error *err);
/* The same for plain Jinja that may include, import and extend the files of its folder. */
fl_template *fl_template_compile_among(fl_str source, fl_includes *files, fl_error *err);
/* Accepts NULL. */
void fl_template_free(fl_template *template);

typedef struct {
    fl_str name;
    uint32_t line, column;
    const char *file; /* NULL for the template itself, else one that it includes */
} fl_name_use;

/* The names that may come from the row, each at its first use; NULL past the last. */
const fl_name_use *fl_template_name(const fl_template *template, size_t index);
/* Whether the template sets this name itself, or Jinja provides it. */
bool fl_template_defines(const fl_template *template, fl_str name);
bool fl_template_marks_generation(const fl_template *template);
/* The filters' names, for completion; NULL past the last. */
const char *fl_filter_name(fl_dialect dialect, size_t index);

/* Bytes of rendered text. */
typedef struct {
    uint32_t start, end;
} fl_span;
typedef FL_VEC(fl_span) fl_spans;

/* From byte `start` on, the text is printed by a loop that is at one turn of a chat: a dict with
 * a `role`. The address of that role's text tells the turn, even if the template rebuilt the dict.
 * It is NULL outside every turn, and only for comparing. */
typedef struct {
    uint32_t start;
    const char *role;
} fl_turn_start;
typedef FL_VEC(fl_turn_start) fl_turn_starts;

/* What the filter `token_count` counts with. A renderer keeps the `local` of its latest model. */
typedef struct {
    const void *model;
    void *(*open)(const void *model);
    bool (*count)(void *local, fl_str text, size_t *out, fl_error *err);
    void (*close)(void *local);
} fl_token_counter;

/* Whether the source may use that filter, and not just a field of the same name. */
bool fl_may_count_tokens(fl_str source);
bool fl_template_may_count_tokens(const fl_template *template);

typedef struct {
    const fl_value *row; /* a map of the variables */
    uint64_t seed;       /* for `choice` and `random` */
    int64_t now;         /* for strftime_now: seconds since 1970, printed as UTC */
    bool wants_substitutions;
    const fl_job *job;         /* cancels a long render; may be NULL */
    const fl_value *whole_row; /* what FL_WHOLE_ROW gives if no variable has that name; or NULL */
    const fl_schema *schema;   /* the fields that an error may suggest; NULL for the row's own */
    const fl_token_counter *counter; /* or NULL */
} fl_render_input;

/* All of it lasts until the renderer's next use. */
typedef struct {
    fl_str text;
    fl_spans substitutions; /* of each {{ }} */
    fl_spans generations;
    fl_turn_starts turns;  /* of FL_JINJA_CHAT */
    fl_name_use undefined; /* the first undefined value that was printed; no name if none */
} fl_rendering;

/* One thread's memory for rendering. */
typedef struct j_machine fl_renderer;

FL_RETURNS_NONNULL fl_renderer *fl_renderer_new(void);
/* Accepts NULL. */
void fl_renderer_free(fl_renderer *renderer);

FL_MUST_USE bool fl_render(fl_renderer *renderer, const fl_template *template,
                           const fl_render_input *input, fl_rendering *out, fl_error *err);
/* For an expression. The value is in `arena` or borrows from the row; undefined becomes null. */
FL_MUST_USE bool fl_evaluate(fl_renderer *renderer, const fl_template *expression,
                             const fl_render_input *input, fl_arena *arena, fl_value *out,
                             fl_error *err);
/* For a filter, in which `<` and its like are false if a side is null or absent. */
FL_MUST_USE bool fl_evaluate_truth(fl_renderer *renderer, const fl_template *expression,
                                   const fl_render_input *input, bool *out, fl_error *err);
/* Whether its last use found a number unequal to a text that spells it, as in `"9" == 9`. */
bool fl_met_number_as_text(const fl_renderer *renderer);
/* Whether its last use, as a filter, made such a comparison with null. */
bool fl_met_null_order(const fl_renderer *renderer);

#endif
