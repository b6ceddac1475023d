/* What lm-evaluation-harness asks a model about one row, and the answer that it scores against. */
#ifndef FL_TEMPLATE_EVALUATION_REQUEST_H
#define FL_TEMPLATE_EVALUATION_REQUEST_H

#include "template/evaluation/task_file.h"

/* A row that stands before another, with its answer. */
typedef struct {
    fl_value fields;
    uint64_t number; /* in its split, or among the task's samples */
} fl_task_shot;

typedef struct {
    const fl_eval_task *task;
    bool has_contexts; /* one for each choice, as the task's first row decides */
    fl_renderer *renderer;
    fl_render_input input; /* its `schema` says which names are fields */
    fl_arena *arena;
} fl_asking;

/* It lives in the arena, and borrows from the rows and the task. */
typedef struct {
    fl_value context, continuations, target;
    fl_str text;            /* the context; of several, the right one */
    fl_span shots;          /* in that */
    fl_spans substitutions; /* of the row's own text in that, if the input wants them */
    const char *remark;     /* a string literal, or NULL */
    bool is_unlabelled;
} fl_request;

FL_MUST_USE bool fl_make_request(const fl_asking *asking, const fl_task_shot *shots,
                                 size_t shot_count, fl_request *out, fl_error *err);
/* What `has_contexts` is if this row is the first. */
FL_MUST_USE bool fl_row_has_contexts(const fl_asking *asking, bool *out, fl_error *err);

#endif
