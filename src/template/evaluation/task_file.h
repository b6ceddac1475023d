/* A task file of lm-evaluation-harness, with all that it includes, compiled. */
#ifndef FL_TEMPLATE_EVALUATION_TASK_FILE_H
#define FL_TEMPLATE_EVALUATION_TASK_FILE_H

#include "template/evaluation/task_yaml.h"
#include "template/includes.h"
#include "template/template.h"

typedef enum {
    FL_GENERATE_UNTIL,
    FL_MULTIPLE_CHOICE,
    FL_LOGLIKELIHOOD,
    FL_LOGLIKELIHOOD_ROLLING
} fl_request_type;

/* A key that gives something of a row: a field's name, a template, or a constant. */
typedef struct {
    const char *key;
    const fl_yaml_value *given; /* NULL if it is not set */
    fl_template *template;      /* if it is text */
} fl_task_part;

enum { FL_TASK_TEXT, FL_TASK_CHOICES, FL_TASK_TARGET, FL_TASK_PREFIX, FL_TASK_PARTS };

/* How a row is written, or how a shot is. */
typedef struct {
    fl_task_part parts[FL_TASK_PARTS];
    fl_str target_delimiter, fewshot_delimiter;
} fl_task_format;

/* Immutable once loaded. A name that is not set is NULL. */
typedef struct {
    const char *file; /* for messages */
    const char *subset, *training_split, *validation_split, *test_split, *fewshot_split;
    fl_request_type type;
    fl_task_part description;
    fl_task_format row, shot;
    fl_template *printer; /* gives str(value) */

    bool sets_shots, takes_first;
    uint64_t shots;
    const fl_value *samples; /* a list of maps, or NULL */

    FL_VEC(const char *) warnings;
    FL_VEC(fl_template *) templates;
    fl_arena arena;
} fl_eval_task;

/* `text` is the first file's. An error names the file and line; `err->line` is set only in that
 * one. Free `out` after a failure too. */
FL_MUST_USE bool fl_eval_task_load(fl_str text, fl_includes *includes, fl_eval_task *out,
                                   fl_error *err);
void fl_eval_task_free(fl_eval_task *task);

/* All that a task file may have, with spaces between. */
extern const char fl_task_keys[];
/* Tells a task's YAML from promptsource's, even one that does not parse. */
bool fl_looks_like_task(fl_str text);

/* Puts the part's file, line and key before the message, and returns false. */
bool fl_blame_part(const fl_eval_task *task, const fl_task_part *part, fl_error *err);

/* The split that the task asks about; NULL if it names none. */
static inline const char *fl_asked_split(const fl_eval_task *task)
{
    return task->test_split ? task->test_split : task->validation_split;
}

#endif
