/* The template stage's options. */
#ifndef FL_STAGE_MODEL_TEMPLATE_CONFIG_H
#define FL_STAGE_MODEL_TEMPLATE_CONFIG_H

#include "stage/stage.h"
#include "template/dialects/prompt_file.h"

typedef struct {
    const char *templates;
    fl_settings template;
    bool all_templates;
    const char *template_text, *choices, *templates_text;
    const char *jinja, *jinja_text;
    const char *eval_task, *eval_task_text, *includes_text;
    const char *chat, *chat_config, *chat_template;
    fl_settings chat_var;
    bool generation_prompt;
    fl_count now;
    fl_count shots;
    const char *shots_from;
    bool drop_unlabelled;
} fl_template_config;

extern const fl_stage_type fl_template_stage;

typedef enum {
    FL_NO_TEMPLATE,
    FL_PROMPTSOURCE,
    FL_PLAIN_JINJA,
    FL_CHAT,
    FL_EVAL_TASK
} fl_template_mode;

fl_template_mode fl_config_mode(const fl_template_config *config);
/* The promptsource file that the options hold or name. */
fl_prompt_file *fl_config_prompt_file(const fl_template_config *config, fl_error *err);

static inline fl_template_mode fl_template_mode_of(const fl_recipe *recipe)
{
    return fl_config_mode(&FL_CONFIG(recipe, template));
}

#endif
