#include "stage/model/chat_model.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "io/stores/hub.h"
#include "stage/tokenizer.h"
#include "tokenize/model_config.h"
#include "value/json.h"

#define TEMPLATE_FOLDER "additional_chat_templates"

/* Its text is in a configuration, or else in the model's `file`, which is read only if it is used.
 */
typedef struct {
    fl_str name, text;
    const char *file;
} named_template;

/* What --chat names. */
typedef struct {
    const char *place;
    const char *model;  /* a folder or a name; NULL for a bare template outside any model */
    const char *config; /* the path of its tokenizer_config.json, or NULL */
    bool is_bare;       /* `place` is a file with just a template */
    FL_VEC(named_template) templates;
    fl_job *job;
    fl_arena *arena;
} chat_model;

static fl_str text_at(const fl_value *map, const char *key)
{
    const fl_value *value = fl_map_get(map, fl_cstr(key));
    return value && value->kind == FL_TEXT ? fl_value_str(value) : (fl_str){0};
}

static const char *adopt(fl_arena *arena, char *text)
{
    const char *copy = text ? fl_arena_str(arena, fl_cstr(text)).ptr : NULL;
    free(text);
    return copy;
}

static bool find_file(chat_model *chat, const char *file, const char **path, fl_error *err)
{
    char *found = NULL;
    bool ok = fl_model_file(chat->model, file, chat->job, &found, err);
    *path = adopt(chat->arena, found);
    return ok;
}

static bool read_text(chat_model *chat, const char *path, fl_str *out, fl_error *err)
{
    fl_buf text = {0};
    bool ok = fl_file_read_text(path, &text, err);
    *out = fl_arena_take(chat->arena, &text);
    return ok && (strlen(out->ptr) == out->len ||
                  fl_fail(err, FL_BAD_INPUT, "%s holds a NUL byte; save it as UTF-8", path));
}

static bool add_default_file(chat_model *chat, const char *path, fl_error *err)
{
    named_template own = {.name = FL_STR("default")};
    bool ok = read_text(chat, path, &own.text, err);
    FL_ARENA_PUSH(chat->arena, chat->templates, own);
    return ok;
}

/* Its `chat_template` is a text, a list of names and templates, or an object of them. */
static bool add_from_json(chat_model *chat, const char *path, fl_error *err)
{
    fl_value config;
    if (!fl_config_read(path, chat->arena, &config, err))
        return false;
    const fl_value *given = fl_map_get(&config, FL_STR("chat_template"));
    for (size_t i = 0;
         given && given->kind != FL_NULL && i < (given->kind < FL_LIST ? 1 : given->len); i++) {
        named_template one = {FL_STR("default"), text_at(&config, "chat_template"), NULL};
        if (given->kind == FL_LIST)
            one = (named_template){text_at(&given->items[i], "name"),
                                   text_at(&given->items[i], "template"), NULL};
        else if (given->kind == FL_MAP)
            one = (named_template){given->members[i].key,
                                   given->members[i].value.kind == FL_TEXT
                                       ? fl_value_str(&given->members[i].value)
                                       : (fl_str){0},
                                   NULL};
        if (!one.name.ptr || !one.text.ptr)
            return fl_fail(err, FL_BAD_INPUT,
                           "%s: `chat_template` must be a text, or a list of objects with `name` "
                           "and `template`",
                           path);
        FL_ARENA_PUSH(chat->arena, chat->templates, one);
    }
    return true;
}

static bool add_template_files(chat_model *chat, fl_error *err)
{
    const char *path;
    fl_names files = {0};
    if (!find_file(chat, "chat_template.jinja", &path, err) ||
        (path && !add_default_file(chat, path, err)) ||
        !fl_model_folder(chat->model, TEMPLATE_FOLDER, chat->job, chat->arena, &files, err))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        fl_str name = fl_cstr(files.items[i]);
        if (fl_str_ends(name, FL_STR(".jinja")))
            FL_ARENA_PUSH(
                chat->arena, chat->templates,
                (named_template){{name.ptr, name.len - strlen(".jinja")},
                                 .file = fl_path_in(chat->arena, TEMPLATE_FOLDER, name.ptr)});
    }
    return true;
}

/* Template files outrank the configuration. chat_template.json is a processor's, and comes last. */
static bool add_model_templates(chat_model *chat, fl_error *err)
{
    const char *path = NULL;
    return (chat->config || find_file(chat, "tokenizer_config.json", &chat->config, err)) &&
           add_template_files(chat, err) &&
           (chat->templates.count > 0 || !chat->config || add_from_json(chat, chat->config, err)) &&
           (chat->templates.count > 0 || find_file(chat, "chat_template.json", &path, err)) &&
           (!path || add_from_json(chat, path, err));
}

static bool open_chat(chat_model *chat, fl_error *err)
{
    const char *place = chat->place;
    if (fl_is_model(place)) {
        chat->model = place;
        return add_model_templates(chat, err);
    }
    const char *folder = adopt(chat->arena, fl_path_parent(place));
    fl_str name = fl_path_name(place);
    bool is_json = fl_str_ends(name, FL_STR(".json"));
    chat->is_bare = !is_json || fl_str_is(name, "chat_template.json");
    if (!chat->is_bare) {
        chat->model = folder;
        chat->config = place;
        return fl_path_exists(place) ? add_model_templates(chat, err)
                                     : add_from_json(chat, place, err);
    }
    if (fl_str_starts(name, FL_STR("chat_template.")) ||
        fl_path_exists(fl_path_in(chat->arena, folder, "tokenizer_config.json")))
        chat->model = folder;
    return is_json ? add_from_json(chat, place, err) : add_default_file(chat, place, err);
}

/* Of two with one name, the later counts. NULL if there is none. */
static const named_template *find_template(const chat_model *chat, const char *name)
{
    for (size_t i = chat->templates.count; i-- > 0;)
        if (fl_str_is(chat->templates.items[i].name, name))
            return &chat->templates.items[i];
    return NULL;
}

static bool text_of(chat_model *chat, const named_template *template, fl_str *out, fl_error *err)
{
    const char *path;
    *out = template->text;
    return !template->file || (find_file(chat, template->file, &path, err) &&
                               (path ? read_text(chat, path, out, err)
                                     : fl_fail(err, FL_BAD_INPUT, "%s: %s cannot be read",
                                               chat->place, template->file)));
}

static bool fail_to_choose(const chat_model *chat, const char *chosen, fl_error *err)
{
    if (chat->templates.count == 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "%s has no `chat_template` in a tokenizer_config.json, and no "
                       "chat_template.jinja; a base model often has none",
                       chat->place);
    fl_suggestion suggestion = {.typed = fl_cstr(chosen ? chosen : "default")};
    for (size_t i = 0; i < chat->templates.count; i++)
        fl_suggest_offer(&suggestion, chat->templates.items[i].name);
    fl_suggest_error(&suggestion, FL_BAD_INPUT, "chat template", err);
    if (!chosen)
        fl_error_append(err, "choose one with --chat-template");
    return false;
}

/* The template for rows without tools, of a model that has one only for rows with them. */
static fl_str refusal(const chat_model *chat)
{
    fl_error err;
    fl_buf text = {0};
    fail_to_choose(chat, NULL, &err);
    fl_buf_text(&text, "{{ raise_exception(");
    fl_json_write_text(fl_cstr(err.message), &text);
    fl_buf_text(&text, ") }}");
    return fl_arena_take(chat->arena, &text);
}

/* `texts` gets the template for all rows, and perhaps one for rows with tools. */
static bool choose_templates(chat_model *chat, const fl_template_config *config, fl_str texts[2],
                             fl_error *err)
{
    const char *chosen = config->chat_template;
    const named_template *plain = find_template(chat, chosen ? chosen : "default"),
                         *for_tools = chosen ? NULL : find_template(chat, "tool_use");
    if (for_tools && !text_of(chat, for_tools, &texts[1], err))
        return false;
    if (plain)
        return text_of(chat, plain, &texts[0], err);
    if (for_tools)
        texts[0] = refusal(chat);
    else if (!chosen && config->jinja_text)
        texts[0] = fl_cstr(config->jinja_text);
    return texts[0].ptr || fail_to_choose(chat, chosen, err) ||
           (chat->templates.count > 0 && fl_context(err, "%s", chat->place));
}

/* A bare template takes the tokens of --tokenizer. So does a model that names none. */
static bool find_tokens(chat_model *chat, const char *tokenizer, fl_str usage, fl_value *out,
                        fl_error *err)
{
    tokenizer = tokenizer && strcmp(tokenizer, FL_BUILTIN_TOKENIZER) != 0 ? tokenizer : NULL;
    *out = fl_map(NULL, 0);
    for (size_t turn = 0; turn < 2 && out->len == 0; turn++) {
        bool is_own = (turn == 0) != chat->is_bare;
        const char *place = is_own ? chat->model : tokenizer;
        if (place && !fl_named_tokens(place, is_own ? chat->config : NULL, usage, chat->job,
                                      chat->arena, out, err))
            return false;
    }
    if (out->len == 0 && (fl_str_find(usage, FL_STR("bos_token"), 0) != FL_NONE ||
                          fl_str_find(usage, FL_STR("eos_token"), 0) != FL_NONE))
        fl_job_warn(chat->job,
                    "%s uses `bos_token` or `eos_token`, which nothing names, so they print "
                    "nothing; give the model's folder or name as --tokenizer",
                    chat->place);
    return true;
}

static bool describe(chat_model *chat, const fl_template_config *config, const char *tokenizer,
                     fl_buf *out, fl_error *err)
{
    fl_str texts[2] = {{0}};
    fl_value description;
    if (!open_chat(chat, err) || !choose_templates(chat, config, texts, err))
        return false;
    fl_buf usage = {0};
    fl_buf_str(&usage, texts[0]);
    fl_buf_str(&usage, texts[1]);
    fl_buf_str(&usage, fl_cstr(config->jinja_text));
    if (!find_tokens(chat, tokenizer, fl_arena_take(chat->arena, &usage), &description, err))
        return false;
    description =
        fl_map_with(&description, FL_STR("chat_template"), fl_text(texts[0]), chat->arena);
    if (texts[1].ptr)
        description = fl_map_with(&description, FL_STR("tool_use"), fl_text(texts[1]), chat->arena);
    fl_json_write(&description, out);
    return true;
}

bool fl_describe_chat(const fl_template_config *config, const char *tokenizer, fl_job *job,
                      fl_buf *out, fl_error *err)
{
    if (config->chat_config) {
        fl_buf_text(out, config->chat_config);
        return true;
    }
    fl_arena arena = {0};
    bool ok = describe(&(chat_model){config->chat, .job = job, .arena = &arena}, config, tokenizer,
                       out, err);
    fl_arena_free(&arena);
    return ok;
}

bool fl_recipe_chat_names(const fl_recipe *recipe, fl_job *job, fl_arena *arena, fl_names *out,
                          fl_error *err)
{
    chat_model chat = {FL_CONFIG(recipe, template).chat, .job = job, .arena = arena};
    if (chat.place && !open_chat(&chat, err))
        return false;
    for (size_t i = 0; i < chat.templates.count; i++)
        FL_ARENA_PUSH(arena, *out, fl_arena_str(arena, chat.templates.items[i].name).ptr);
    return true;
}

/* As `chat_template` of a tokenizer_config.json gives them; null if there are none. */
static bool model_templates(const char *model, fl_job *job, fl_arena *arena, fl_value *out,
                            fl_error *err)
{
    chat_model chat = {model, model, .job = job, .arena = arena};
    if (!add_model_templates(&chat, err))
        return false;
    size_t count = chat.templates.count;
    fl_value *items = FL_ARENA_ARRAY(arena, fl_value, count);
    fl_str text = {0};
    for (size_t i = 0; i < count; i++) {
        if (!text_of(&chat, &chat.templates.items[i], &text, err))
            return false;
        const fl_member members[] = {{FL_STR("name"), fl_text(chat.templates.items[i].name), NULL},
                                     {FL_STR("template"), fl_text(text), NULL}};
        items[i] = fl_map(fl_arena_copy(arena, members, sizeof members), FL_COUNT(members));
    }
    bool is_plain = count == 1 && find_template(&chat, "default");
    *out = is_plain ? fl_text(text) : count > 0 ? fl_list(items, count) : fl_null();
    return true;
}

bool fl_recipe_save_tokenizer(const fl_recipe *recipe, fl_cache *cache, const char *folder,
                              bool replace, fl_job *job, fl_error *err)
{
    fl_arena arena = {0};
    fl_value templates = fl_null();
    fl_tokenizer_options options = fl_recipe_tokenizer_options(recipe, &arena);
    /* Loading it gives its warnings. */
    fl_tokenizer *tokenizer = fl_recipe_tokenizer(recipe, cache, job, err);
    bool ok = tokenizer &&
              (!fl_is_model(options.place) ||
               model_templates(options.place, job, &arena, &templates, err)) &&
              fl_tokenizer_save(&options, &templates, folder, replace, job, err);
    fl_tokenizer_unref(tokenizer);
    fl_arena_free(&arena);
    return ok;
}
