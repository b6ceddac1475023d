/* A recipe's --chat-var, one variable at a time. */
#ifndef FL_STAGE_MODEL_CHAT_VARIABLES_H
#define FL_STAGE_MODEL_CHAT_VARIABLES_H

#include "stage/model/template_config.h"

typedef struct {
    const char *name;
    const char *json; /* NULL if it is not set */
} fl_chat_variable;

typedef FL_VEC(fl_chat_variable) fl_chat_variables;

/* Those that the recipe sets, then the others that its template reads, in `arena`. It may download,
 * so do it in a job. */
FL_MUST_USE bool fl_recipe_chat_variables(const fl_recipe *recipe, fl_job *job, fl_arena *arena,
                                          fl_chat_variables *out, fl_error *err);
/* Takes NAME=JSON, or NAME= to unset one. The others stay. */
FL_MUST_USE bool fl_recipe_set_chat_variable(fl_recipe **recipe, const char *assignment,
                                             fl_error *err);

#endif
