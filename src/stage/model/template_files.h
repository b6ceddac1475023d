/* A plain Jinja template or an evaluation task, with the files that it includes. */
#ifndef FL_STAGE_MODEL_TEMPLATE_FILES_H
#define FL_STAGE_MODEL_TEMPLATE_FILES_H

#include "stage/model/template_config.h"
#include "template/evaluation/task_file.h"

typedef struct {
    const char *text; /* of the first file; NULL if that could not be read */
    fl_includes includes;
    fl_template *jinja; /* one of these two */
    fl_eval_task task;
} fl_template_files;

/* For FL_PLAIN_JINJA and FL_EVAL_TASK. After a failure `out` has the files that were read so far,
 * and must be freed too. */
FL_MUST_USE bool fl_template_files_load(const fl_template_config *config, fl_template_files *out,
                                        fl_error *err);
void fl_template_files_free(fl_template_files *files);
/* The same, for files that live as long as the binding and add to its key. */
FL_MUST_USE bool fl_bind_template_files(const fl_template_config *config, fl_binding *binding,
                                        fl_template_files **out, fl_error *err);

/* The stage's `pin` and `list_files` in those two modes. */
FL_MUST_USE bool fl_pin_template_files(const fl_template_config *config, fl_recipe **recipe,
                                       fl_error *err);
void fl_list_template_files(const fl_template_config *config, fl_arena *arena, fl_names *out);

static inline bool fl_includes_files(fl_template_mode mode)
{
    return mode == FL_PLAIN_JINJA || mode == FL_EVAL_TASK;
}

/* The options that name the first file, and that hold its text. */
static inline const fl_option *fl_template_path_option(fl_template_mode mode)
{
    return mode == FL_EVAL_TASK ? FL_OPT(template, eval_task) : FL_OPT(template, jinja);
}

static inline const fl_option *fl_template_text_option(fl_template_mode mode)
{
    return mode == FL_EVAL_TASK ? FL_OPT(template, eval_task_text) : FL_OPT(template, jinja_text);
}

#endif
