#include "stage/model/template_config.h"

#include <time.h>

#include "base/number.h"
#include "stage/model/chat_model.h"
#include "stage/model/evaluation/requests.h"
#include "stage/model/render.h"
#include "stage/model/template_files.h"
#include "template/dialects/promptsource.h"

#define IN(member) FL_MEMBER(fl_template_config, member)

static const fl_option options[] = {
    {"templates", IN(templates), FL_OPTION_PATH, "FILE",
     "A promptsource templates.yaml, or its folder of all datasets' templates",
     FL_READS | FL_PINNED, .outdates = "templates-text template-text choices",
     .yields_to = "templates-text jinja-text"},
    {"template", IN(template), FL_OPTION_TEXT, "NAME",
     "A template in that file; each of several gets a folder",
     .outdates = "template template-text choices", .flags = FL_REPEATS,
     .needs = "templates templates-text",
     .yields_to = "all-templates chat chat-config jinja jinja-text"},
    {"all-templates", IN(all_templates), .help = "Every template in that file"},
    {"template-text", IN(template_text), FL_OPTION_TEXT, "TEXT",
     .help = "A promptsource template in place: input ||| target",
     .yields_to = "all-templates jinja-text"},
    {"choices", IN(choices), FL_OPTION_TEXT, "TEXT", .help = "Its answer choices: a ||| b",
     .yields_to = "chat chat-config jinja jinja-text eval-task eval-task-text"},
    {"templates-text", IN(templates_text), FL_OPTION_TEXT, "YAML",
     .help = "The file of templates in place", .yields_to = "chat chat-config jinja jinja-text"},
    {"jinja", IN(jinja), FL_OPTION_PATH, "FILE", "A plain Jinja template", FL_READS | FL_PINNED,
     .outdates = "jinja-text includes-text", .yields_to = "jinja-text"},
    {"jinja-text", IN(jinja_text), FL_OPTION_TEXT, "TEXT",
     .help = "A plain Jinja template in place; with --chat, the chat template"},
    {"eval-task", IN(eval_task), FL_OPTION_PATH, "FILE",
     "A task of lm-evaluation-harness, whose requests are made", FL_READS | FL_PINNED,
     .outdates = "eval-task-text includes-text"},
    {"eval-task-text", IN(eval_task_text), FL_OPTION_TEXT, "YAML", .help = "The task in place"},
    {"includes-text", IN(includes_text), FL_OPTION_TEXT, "JSON",
     .help = "The files that a task or a Jinja template includes, in place",
     .needs = "jinja jinja-text eval-task eval-task-text", .yields_to = "chat chat-config"},
    {"chat", IN(chat), FL_OPTION_PLACE, "MODEL",
     "A model's name or folder, tokenizer_config.json or chat template",
     FL_READS | FL_COUNTS_TOKENS | FL_PINNED, .outdates = "chat-config jinja-text",
     FL_SHARED_FROM(FL_RENDER, chat)},
    {"chat-config", IN(chat_config), FL_OPTION_TEXT, "JSON",
     .help = "The chat template and special tokens in place"},
    {"chat-template", IN(chat_template), FL_OPTION_TEXT, "NAME",
     "One of the model's named templates", .outdates = "chat-config jinja-text",
     .needs = "chat chat-config", .yields_to = "chat-config"},
    {"chat-var", IN(chat_var), FL_OPTION_TEXT, "NAME=JSON",
     "A variable of the chat template, such as enable_thinking=false", FL_REPEATS,
     .needs = "chat chat-config"},
    {"generation-prompt", IN(generation_prompt),
     .help = "End a chat with the opening of the assistant's turn", .needs = "chat chat-config",
     FL_SHARED_FROM(FL_TOKENIZE, generation_prompt)},
    {"now", IN(now), FL_OPTION_COUNT, "SECONDS",
     .help = "The time that strftime_now prints, since 1970", .needs = "chat chat-config"},
    {"shots", IN(shots), FL_OPTION_COUNT, "N",
     .help = "Put N examples from train, or a task's pool, before each row"},
    {"shots-from", IN(shots_from), FL_OPTION_TEXT, "SPLIT",
     .help = "Draw a task's examples from this split", .needs = "eval-task eval-task-text"},
    {"drop-unlabelled", IN(drop_unlabelled),
     .help = "Leave out rows whose class label is -1 or whose target is empty",
     .yields_to = "chat chat-config"},
};

static bool is_eval_task(const void *config)
{
    return fl_config_mode(config) == FL_EVAL_TASK;
}

static bool bind(const void *config, fl_binding *binding, fl_error *err)
{
    return is_eval_task(config) ? fl_bind_requests(config, binding, err)
                                : fl_bind_render(config, binding, err);
}

/* A task's file may ask for shots. */
static bool learns(const void *config)
{
    return ((const fl_template_config *)config)->shots.value > 0 || is_eval_task(config);
}

static bool list_files(const void *config, fl_binding *binding, fl_arena *arena, fl_names *out,
                       fl_error *err)
{
    (void)binding, (void)err;
    if (fl_includes_files(fl_config_mode(config)))
        fl_list_template_files(config, arena, out);
    return true;
}

static bool varies(const void *own)
{
    const fl_template_config *config = own;
    return config->all_templates || config->template.count > 1;
}

static bool add_variant(const fl_recipe *recipe, fl_prompt_file *file, const char *name,
                        fl_arena *arena, fl_variants *out, fl_error *err)
{
    size_t index;
    if (!fl_prompt_file_find(file, name, &index, err))
        return false;
    fl_buf folder = {0};
    const char *dataset = fl_prompt_file_about(file, "dataset");
    fl_task_name(dataset && dataset[0] != '.' ? dataset : "dataset",
                 fl_prompt_file_about(file, "subset"), name, &folder);
    fl_variant made = {fl_arena_take(arena, &folder).ptr, fl_recipe_ref(recipe)};
    fl_recipe_unset(&made.recipe, FL_OPT(template, template));
    if (fl_recipe_get(recipe, FL_OPT(template, template_text))) {
        fl_recipe_unset(&made.recipe, FL_OPT(template, template_text));
        fl_recipe_unset(&made.recipe, FL_OPT(template, choices));
    }
    bool ok = fl_recipe_set(&made.recipe, FL_OPT(template, template), name, err);
    for (const fl_variant *other = out->items; ok && other < out->items + out->count; other++)
        ok = strcmp(other->folder, made.folder) != 0 ||
             fl_fail(err, FL_BAD_INPUT,
                     "the templates `%s` and `%s` would both be written to %s; rename one",
                     fl_recipe_get(other->recipe, FL_OPT(template, template)), name, made.folder);
    FL_ARENA_PUSH(arena, *out, made);
    return ok;
}

static bool list_variants(const void *own, const fl_recipe *recipe, fl_arena *arena,
                          fl_variants *out, fl_error *err)
{
    const fl_template_config *config = own;
    fl_prompt_file *file = fl_config_prompt_file(config, err);
    bool ok = file != NULL, all = config->all_templates;
    for (size_t i = 0; ok && i < (all ? fl_prompt_file_count(file) : config->template.count); i++)
        ok =
            add_variant(recipe, file,
                        all ? fl_prompt_file_get(file, i, "name") : config->template.items[i].value,
                        arena, out, err);
    fl_prompt_file_free(file);
    return ok;
}

static bool pin_one_prompt(const fl_template_config *config, fl_recipe **recipe, fl_error *err)
{
    fl_prompt_file *file = fl_config_prompt_file(config, err);
    size_t index;
    bool ok = file && fl_prompt_file_find(file, config->template.items->value, &index, err) &&
              fl_recipe_set(recipe, FL_OPT(template, template_text),
                            fl_prompt_file_get(file, index, "jinja"), err);
    const char *choices =
        ok && !config->choices ? fl_prompt_file_get(file, index, "answer_choices") : NULL;
    ok = ok && (!choices || fl_recipe_set(recipe, FL_OPT(template, choices), choices, err));
    fl_prompt_file_free(file);
    return ok;
}

static bool pin(const void *own, fl_binding *binding, fl_recipe **recipe, fl_error *err)
{
    const fl_template_config *config = own;
    fl_template_mode mode = fl_config_mode(config);
    if (fl_includes_files(mode))
        return fl_pin_template_files(config, recipe, err);
    const fl_option *option =
        mode == FL_CHAT ? FL_OPT(template, chat_config) : FL_OPT(template, templates_text);
    if (mode == FL_NO_TEMPLATE || fl_recipe_get(*recipe, option) ||
        (config->template_text && !varies(config)))
        return true;
    if (mode == FL_PROMPTSOURCE && config->template.count > 0 && !varies(config))
        return pin_one_prompt(config, recipe, err);
    fl_buf text = {0};
    bool ok = mode == FL_CHAT ? fl_describe_chat(config, FL_SHARED(binding, tokenizer),
                                                 binding->job, &text, err)
                              : fl_file_read_text(config->templates, &text, err);
    ok = ok &&
         (strlen(fl_buf_cstr(&text)) == text.len ||
          fl_fail(err, FL_BAD_INPUT, "the template holds a NUL byte; save it as UTF-8")) &&
         fl_recipe_set(recipe, option, text.data, err);
    if (ok && mode == FL_CHAT && (strstr(text.data, "strftime_now") || config->jinja_text) &&
        !config->now.is_set) {
        text.len = 0;
        fl_buf_int(&text, time(NULL));
        ok = fl_recipe_set(recipe, FL_OPT(template, now), fl_buf_cstr(&text), err);
    }
    fl_buf_free(&text);
    return ok;
}

const fl_stage_type fl_template_stage = {
    .options = {"template", "Template", FL_OPTIONS(options, fl_template_config)},
    .phase = FL_RENDER,
    .bind = bind,
    .learns = learns,
    .follows_order = is_eval_task,
    .pin = pin,
    .list_files = list_files,
    .varies = varies,
    .list_variants = list_variants,
};
