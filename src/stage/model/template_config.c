#include "stage/model/template_config.h"

fl_template_mode fl_config_mode(const fl_template_config *config)
{
    if (config->eval_task || config->eval_task_text)
        return FL_EVAL_TASK;
    if (config->chat || config->chat_config)
        return FL_CHAT;
    if (config->jinja || config->jinja_text)
        return FL_PLAIN_JINJA;
    return config->templates || config->templates_text || config->template_text ? FL_PROMPTSOURCE
                                                                                : FL_NO_TEMPLATE;
}

fl_prompt_file *fl_config_prompt_file(const fl_template_config *config, fl_error *err)
{
    if (config->templates_text)
        return fl_prompt_file_parse(fl_cstr(config->templates_text), "--templates-text", err);
    if (config->templates)
        return fl_prompt_file_load(config->templates, err);
    fl_error_set(err, FL_BAD_USAGE, "name the file of templates with --templates");
    return NULL;
}
