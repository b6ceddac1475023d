#include "template/dialects/chat.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/unicode.h"
#include "io/document.h"
#include "template/dialects/omissions.h"
#include "template/dialects/remarks.h"
#include "value/json.h"

typedef struct {
    fl_template *template;
    fl_str source;
    fl_turn_form form;
} chat_template;

enum { PLAIN, WITH_TOOLS, TEMPLATES };

#define ROW_VARIABLES "messages add_generation_prompt tools documents"

struct fl_chat {
    chat_template templates[TEMPLATES]; /* the second may be empty */
    fl_value variables;                 /* a map: the named tokens, and what the user has set */
    bool minds_empty_tools;             /* it renders [] and none differently */
    fl_arena arena;
};

static bool compile(fl_chat *chat, size_t which, const char *source, fl_error *err)
{
    chat_template *own = &chat->templates[which];
    own->source = fl_arena_str(&chat->arena, fl_cstr(source));
    return (own->template = fl_template_compile(own->source, FL_JINJA_CHAT, err));
}

static void set_variable(fl_chat *chat, fl_str name, fl_value value)
{
    chat->variables =
        fl_map_with(&chat->variables, fl_arena_str(&chat->arena, name), value, &chat->arena);
}

fl_chat *fl_chat_compile(fl_str description, const char *source, fl_error *err)
{
    cJSON *document = fl_document_parse(description, "--chat-config", err);
    if (!document)
        return NULL;
    fl_chat *chat = FL_NEW(fl_chat);
    chat->variables = fl_map(NULL, 0);
    const char *with_tools = source ? NULL : fl_document_text(document, "tool_use");
    for (const cJSON *token = document->child; token; token = token->next)
        if (token->string && cJSON_IsString(token) && strcmp(token->string, "chat_template") != 0 &&
            strcmp(token->string, "tool_use") != 0)
            set_variable(chat, fl_cstr(token->string),
                         fl_text_or_bytes(fl_arena_str(&chat->arena, fl_cstr(token->valuestring))));
    bool ok =
        compile(chat, PLAIN, source ? source : fl_document_text(document, "chat_template"), err) &&
        (!with_tools || compile(chat, WITH_TOOLS, with_tools, err));
    cJSON_Delete(document);
    if (ok)
        return chat;
    fl_chat_free(chat);
    return NULL;
}

void fl_chat_free(fl_chat *chat)
{
    if (!chat)
        return;
    for (size_t i = 0; i < TEMPLATES; i++)
        fl_template_free(chat->templates[i].template);
    fl_arena_free(&chat->arena);
    free(chat);
}

fl_str fl_chat_source(const fl_chat *chat)
{
    return chat->templates[PLAIN].source;
}

fl_str fl_chat_end_token(const fl_chat *chat)
{
    return fl_message_text(&chat->variables, "eos_token");
}

static void warn_if_unread(const fl_chat *chat, fl_str name, fl_job *job)
{
    fl_suggestion suggestion = {.typed = name};
    const fl_name_use *use;
    for (const chat_template *own = chat->templates; own < chat->templates + TEMPLATES; own++) {
        for (size_t i = 0; own->template && (use = fl_template_name(own->template, i)); i++) {
            if (fl_str_eq(use->name, name))
                return;
            fl_suggest_offer(&suggestion, use->name);
        }
    }
    fl_error unknown;
    fl_suggest_error(&suggestion, FL_BAD_USAGE, "variable", &unknown);
    fl_job_warn(job, "--chat-var has no effect, since the template reads %s", unknown.message);
}

/* Takes one JSON value off the start of `*rest`. */
static bool take_json(fl_str *rest, fl_arena *arena, fl_value *out)
{
    size_t end = rest->len;
    fl_error ignored;
    bool ok = fl_json_parse(*rest, arena, out, &end, &ignored);
    if (ok)
        end = rest->len;
    else if (end > 0 && end < rest->len && rest->ptr[end - 1] == ' ')
        ok = fl_json_parse(fl_str_slice(*rest, 0, end), arena, out, NULL, &ignored);
    *rest = fl_str_from(*rest, ok ? end : 0);
    return ok;
}

bool fl_take_chat_variable(fl_str *rest, fl_arena *arena, fl_member *out, fl_str *json,
                           fl_error *err)
{
    size_t equals = fl_str_find(*rest, FL_STR("="), 0);
    fl_str name = out->key = fl_str_trim(fl_str_slice(*rest, 0, equals == FL_NONE ? 0 : equals));
    if (name.len == 0)
        return fl_fail(err, FL_BAD_USAGE, "--chat-var takes NAME=JSON, as enable_thinking=false");
    if (fl_str_word_index(ROW_VARIABLES, name) != FL_NONE)
        return fl_fail(err, FL_BAD_USAGE, "--chat-var cannot set `%.*s`; %s", FL_STR_ARG(name),
                       name.ptr[0] == 'a' ? "use --generation-prompt"
                                          : "it is the row's field, which --set can give");
    *json = *rest = fl_str_from(*rest, equals + 1);
    if (!take_json(rest, arena, &out->value))
        return fl_fail(err, FL_BAD_USAGE,
                       "--chat-var: the value of `%.*s` is not JSON; write true, false or null "
                       "in lower case, and text in double quotes, as '%.*s=\"text\"'",
                       FL_STR_ARG(name), FL_STR_ARG(name));
    *json = fl_str_trim(fl_str_slice(*json, 0, json->len - rest->len));
    return true;
}

bool fl_chat_set_variables(fl_chat *chat, fl_str assignments, fl_job *job, fl_error *err)
{
    for (fl_str rest = fl_arena_str(&chat->arena, assignments), json; rest.len > 0;) {
        fl_member variable;
        if (!fl_take_chat_variable(&rest, &chat->arena, &variable, &json, err))
            return false;
        set_variable(chat, variable.key, variable.value);
        warn_if_unread(chat, variable.key, job);
    }
    return true;
}

/* A template may give a variable a default, once it has asked whether it is set. */
static bool takes_variable(const chat_template *own, fl_str name, fl_arena *arena)
{
    static const char *const tests[] = {"defined", "not defined", "undefined"};
    bool takes = !fl_template_defines(own->template, name);
    for (size_t i = 0; !takes && i < FL_COUNT(tests); i++)
        takes =
            fl_str_find(own->source,
                        fl_cstr(fl_arena_format(arena, " %.*s is %s", FL_STR_ARG(name), tests[i])),
                        0) != FL_NONE;
    /* A macro's parameter. */
    return takes &&
           (!fl_template_defines(own->template, name) ||
            fl_str_find(own->source, fl_cstr(fl_arena_format(arena, "(%.*s,", FL_STR_ARG(name))),
                        0) == FL_NONE);
}

void fl_chat_list_variables(const fl_chat *chat, fl_arena *arena, fl_names *out)
{
    const fl_name_use *use;
    for (const chat_template *own = chat->templates; own < chat->templates + TEMPLATES; own++) {
        for (size_t i = 0; own->template && (use = fl_template_name(own->template, i)); i++) {
            bool is_known = fl_map_get(&chat->variables, use->name) ||
                            fl_str_word_index(ROW_VARIABLES " strftime_now raise_exception",
                                              use->name) != FL_NONE;
            for (size_t k = 0; !is_known && k < out->count; k++)
                is_known = fl_str_is(use->name, out->items[k]);
            if (!is_known && takes_variable(own, use->name, arena))
                FL_ARENA_PUSH(arena, *out, fl_arena_str(arena, use->name).ptr);
        }
    }
}

static const chat_template *template_for(const fl_chat *chat, fl_value tools)
{
    bool has_tools = tools.kind != FL_NULL && chat->templates[WITH_TOOLS].template;
    return &chat->templates[has_tools ? WITH_TOOLS : PLAIN];
}

/* Empty if the template refuses it. */
static fl_str sample_text(fl_chat *chat, fl_renderer *renderer, const fl_job *job, fl_value tools)
{
    fl_value turn = fl_message(FL_STR("user"), fl_text(FL_STR("Sample")), &chat->arena);
    fl_transcriber transcriber = {
        renderer, template_for(chat, tools)->template, {.job = job}, .arena = &chat->arena};
    fl_transcript sample;
    fl_error refused;
    fl_transcriber_load(&transcriber, &(fl_conversation){fl_list(&turn, 1), .tools = tools},
                        chat->variables);
    return fl_transcribe(&transcriber, 1, false, &sample, &refused)
               ? fl_arena_str(&chat->arena, sample.rendering.text)
               : FL_STR("");
}

void fl_chat_prepare_masks(fl_chat *chat, const fl_job *job)
{
    fl_renderer *renderer = fl_renderer_new();
    for (chat_template *own = chat->templates; own < chat->templates + TEMPLATES; own++)
        if (own->template)
            own->form = fl_find_turn_form(
                &(fl_transcriber){renderer, own->template, {.job = job}, .arena = &chat->arena},
                chat->variables);
    chat->minds_empty_tools = !fl_str_eq(sample_text(chat, renderer, job, fl_null()),
                                         sample_text(chat, renderer, job, fl_list(NULL, 0)));
    fl_renderer_free(renderer);
}

/* Adds the cause to a template's failure, if it is one that OpenAI's form would mend. */
static bool explain_failure(fl_transcriber *transcriber, const fl_chat *chat,
                            const fl_chat_input *input, fl_error *err)
{
    fl_conversation mended = input->conversation;
    fl_transcript transcript;
    fl_error again;
    if (err->status != FL_BAD_INPUT || err->is_limit ||
        !fl_parse_arguments(&mended, transcriber->arena))
        return false;
    fl_transcriber_load(transcriber, &mended, chat->variables);
    return fl_transcribe(transcriber, transcriber->count, input->generation_prompt, &transcript,
                         &again) &&
           fl_advise(err, FL_NEEDS_OBJECT);
}

static bool lists_function(fl_value tools, const fl_value *call)
{
    fl_str name = fl_message_text(fl_function_of(call), "name");
    for (size_t i = 0; i < tools.len; i++)
        if (fl_str_eq(name, fl_message_text(fl_function_of(&tools.items[i]), "name")))
            return true;
    return false;
}

static bool examples_lack_tools(const fl_chat_input *input)
{
    for (size_t turn = 0; turn < input->examples_end; turn++) {
        fl_value calls = fl_message_list(&input->conversation.messages.items[turn], "tool_calls");
        for (size_t i = 0; i < calls.len; i++)
            if (!lists_function(input->conversation.tools, &calls.items[i]))
                return true;
    }
    return false;
}

bool fl_chat_apply(fl_renderer *renderer, const fl_chat *chat, const fl_chat_input *input,
                   const fl_render_input *settings, fl_arena *arena, fl_chatted *out, fl_error *err)
{
    const fl_conversation *conversation = &input->conversation;
    const chat_template *own = template_for(chat, conversation->tools);
    fl_transcriber transcriber = {renderer, own->template, *settings, .arena = arena};
    fl_transcript whole;
    transcriber.settings.wants_substitutions = false;
    fl_transcriber_load(&transcriber, conversation, chat->variables);
    if (!fl_transcribe(&transcriber, transcriber.count, input->generation_prompt, &whole, err))
        return explain_failure(&transcriber, chat, input, err);
    *out = (fl_chatted){whole.rendering.text, .remarks = conversation->remarks};
    fl_remark_on_omissions(&transcriber, &whole, conversation, own->source, &out->remarks);
    if (examples_lack_tools(input))
        fl_remark(&out->remarks, arena,
                  "an example calls a function that the row's `tools` lack; --shots brings none");
    if (!input->wants_mask)
        return true;
    if (chat->minds_empty_tools && conversation->tools.kind == FL_LIST &&
        conversation->tools.len == 0)
        fl_remark(&out->remarks, arena,
                  "the template treats an empty `tools` as tools, where TRL passes none; --set "
                  "'tools=tools or none' does as TRL");
    out->text = whole.rendering.text = fl_arena_str(arena, whole.rendering.text);
    fl_mask_options options = {own->form, input->train_on, input->generation_prompt,
                               input->adds_end, input->examples_end};
    return fl_mask_loss(&transcriber, &whole, &options, &out->trained, &out->remarks, err);
}

/* It follows the last turn's content, to show where that ends in the text. The space shows whether
 * the template strips the content. */
#define END_MARK "CONTINUE_FINAL_MESSAGE_TAG"

static fl_value with_end_mark(const fl_value *map, const char *key, fl_arena *arena)
{
    fl_buf text = {0};
    fl_buf_str(&text, fl_message_text(map, key));
    fl_buf_text(&text, END_MARK " ");
    return fl_map_with(map, fl_cstr(key), fl_text(fl_arena_take(arena, &text)), arena);
}

static bool mark_end(fl_value *messages, fl_arena *arena, fl_error *err)
{
    fl_value *turns = fl_arena_copy(arena, messages->items, messages->len * sizeof *turns),
             *last = &turns[messages->len - 1], parts = fl_message_list(last, "content");
    messages->items = turns;
    if (fl_message_get(last, "content", FL_TEXT)) {
        *last = with_end_mark(last, "content", arena);
        return true;
    }
    for (size_t i = parts.len; i-- > 0;) {
        if (!fl_message_get(&parts.items[i], "text", FL_TEXT))
            continue;
        fl_value *items = fl_arena_copy(arena, parts.items, parts.len * sizeof *items);
        items[i] = with_end_mark(&items[i], "text", arena);
        *last = fl_map_with(last, FL_STR("content"), fl_list(items, parts.len), arena);
        return true;
    }
    return fl_fail(err, FL_BAD_INPUT,
                   "the prompt ends in an assistant's turn that has no text to go on from");
}

static bool cut_at_end_mark(fl_str *text, fl_error *err)
{
    size_t last = FL_NONE;
    for (size_t at = 0; (at = fl_str_find(*text, FL_STR(END_MARK), at)) != FL_NONE; at++)
        last = at;
    if (last == FL_NONE)
        return fl_fail(err, FL_BAD_INPUT,
                       "the prompt ends in an assistant's turn whose text the template leaves out");
    bool keeps_space = fl_str_starts(fl_str_from(*text, last), FL_STR(END_MARK " "));
    text->len = last;
    *text = keeps_space ? *text : fl_strip_end(*text);
    return true;
}

bool fl_chat_open(fl_renderer *renderer, const fl_chat *chat, const fl_conversation *conversation,
                  bool continues, const fl_render_input *settings, fl_arena *arena, fl_str *out,
                  fl_error *err)
{
    fl_conversation opening = *conversation;
    fl_transcriber transcriber = {renderer, template_for(chat, opening.tools)->template, *settings,
                                  .arena = arena};
    fl_transcript transcript;
    transcriber.settings.wants_substitutions = false;
    if (continues && !mark_end(&opening.messages, arena, err))
        return false;
    fl_transcriber_load(&transcriber, &opening, chat->variables);
    if (!fl_transcribe(&transcriber, transcriber.count, !continues, &transcript, err))
        return false;
    *out = fl_arena_str(arena, transcript.rendering.text);
    return !continues || cut_at_end_mark(out, err);
}
