#include "template/dialects/chat.h"

#include <stdlib.h>

#include "base/unicode.h"
#include "io/document.h"

struct fl_chat {
    fl_template *plain, *with_tools; /* the second may be NULL */
    fl_str source;
    FL_VEC(fl_member) tokens;
    fl_arena arena;
};

fl_chat *fl_chat_compile(fl_str description, const char *source, fl_error *err)
{
    cJSON *document = fl_document_parse(description, "--chat-config", err);
    if (!document)
        return NULL;
    fl_chat *chat = FL_NEW(fl_chat);
    const char *with_tools = source ? NULL : fl_document_text(document, "tool_use");
    chat->source = fl_arena_str(
        &chat->arena, fl_cstr(source ? source : fl_document_text(document, "chat_template")));
    for (const cJSON *token = document->child; token; token = token->next)
        if (token->string && cJSON_IsString(token) && strcmp(token->string, "chat_template") != 0 &&
            strcmp(token->string, "tool_use") != 0)
            FL_ARENA_PUSH(&chat->arena, chat->tokens,
                          (fl_member){fl_arena_str(&chat->arena, fl_cstr(token->string)),
                                      fl_text_or_bytes(
                                          fl_arena_str(&chat->arena, fl_cstr(token->valuestring))),
                                      NULL});
    bool ok = (chat->plain = fl_template_compile(chat->source, FL_JINJA_CHAT, err)) &&
              (!with_tools ||
               (chat->with_tools = fl_template_compile(fl_cstr(with_tools), FL_JINJA_CHAT, err)));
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
    fl_template_free(chat->plain);
    fl_template_free(chat->with_tools);
    fl_arena_free(&chat->arena);
    free(chat);
}

fl_str fl_chat_source(const fl_chat *chat)
{
    return chat->source;
}

/* One conversation, of which any number of opening turns can be rendered. */
typedef struct {
    fl_renderer *renderer;
    const fl_template *template;
    fl_render_input settings;
    fl_member *members; /* the messages, the generation prompt, then the rest */
    fl_value variables;
    const fl_value *turns;
} conversation;

static bool render_turns(conversation *talk, size_t count, bool generation_prompt,
                         fl_rendering *out, fl_error *err)
{
    talk->members[0].value = fl_list(talk->turns, count);
    talk->members[1].value = fl_bool(generation_prompt);
    talk->settings.row = &talk->variables;
    return fl_render(talk->renderer, talk->template, &talk->settings, out, err);
}

/* The length of the opening turns, if the whole text starts with them; else FL_NONE. */
static size_t opening_length(conversation *talk, size_t count, bool generation_prompt, fl_str whole,
                             fl_str *text)
{
    fl_rendering part;
    fl_error refused; /* a template may insist on a whole conversation */
    bool rendered = render_turns(talk, count, generation_prompt, &part, &refused);
    *text = rendered ? part.text : FL_STR("");
    return rendered && fl_str_starts(whole, part.text) ? part.text.len : FL_NONE;
}

/* Where the turn's text ends in `whole`, with what the template puts after it in `alone`. */
static size_t find_turn_end(fl_str whole, size_t from, fl_str content, fl_str alone, size_t *found)
{
    if (content.len == 0 || (*found = fl_str_find(whole, content, from)) == FL_NONE)
        return FL_NONE;
    size_t end = *found + content.len, last = FL_NONE;
    for (size_t at = 0; (at = fl_str_find(alone, content, at)) != FL_NONE; at += content.len)
        last = at + content.len;
    fl_str closing = last == FL_NONE ? FL_STR("") : fl_str_from(alone, last);
    return end + (fl_str_starts(fl_str_from(whole, end), closing) ? closing.len : 0);
}

/* For a turn with no text, such as a tool call: the end of the longest tail of `alone` that is
 * at `start` in `whole`. What the template adds to a last turn comes before that tail. */
static size_t find_shared_end(fl_str whole, size_t start, fl_str alone)
{
    for (size_t at = start; at < FL_MIN(alone.len, start + 4096); at++)
        if (fl_str_starts(fl_str_from(whole, start), fl_str_from(alone, at)))
            return start + alone.len - at;
    return FL_NONE;
}

/* A turn is what it adds to the turns before it and the generation prompt. That is sound if the
 * template never rewrites earlier turns; where it does, the turn is found by its text. */
static bool derive_mask(conversation *talk, size_t count, fl_arena *arena, fl_chatted *out,
                        fl_error *err)
{
    fl_str whole = out->rendering.text, alone;
    size_t done = 0;
    for (size_t i = 0; i < count; i++) {
        if (!fl_is_turn_of(&talk->turns[i], "assistant"))
            continue;
        size_t start = opening_length(talk, i, true, whole, &alone),
               end = opening_length(talk, i + 1, false, whole, &alone);
        start = start != FL_NONE && start >= done ? start : FL_NONE;
        if (start == FL_NONE || end == FL_NONE || end < start) {
            fl_str content = fl_message_text(&talk->turns[i], "content"),
                   asked =
                       i ? fl_strip(fl_message_text(&talk->turns[i - 1], "content")) : FL_STR("");
            size_t thought = fl_str_find(content, FL_STR("</think>"), 0),
                   question = fl_str_find(whole, asked, done), found;
            content = fl_strip(
                fl_str_from(content, thought == FL_NONE ? 0 : thought + strlen("</think>")));
            size_t by_text = find_turn_end(whole,
                                           start != FL_NONE      ? start
                                           : question != FL_NONE ? question + asked.len
                                                                 : done,
                                           content, alone, &found);
            if (by_text == FL_NONE && start != FL_NONE && i + 1 < count)
                by_text = find_shared_end(whole, start, alone);
            if (by_text == FL_NONE)
                return fl_fail(err, FL_BAD_INPUT,
                               "the template rewrites earlier turns, and turn %zu cannot be found "
                               "in its output, so no loss mask can be derived; mark the "
                               "assistant's text with {%% generation %%}",
                               i);
            start = start == FL_NONE ? found : start;
            end = by_text;
            out->doubt = "the template rewrites earlier turns, so the loss mask was placed by "
                         "finding each answer's text; {% generation %} would make it certain";
        }
        FL_ARENA_PUSH(arena, out->trained, (fl_span){(uint32_t)start, (uint32_t)(done = end)});
    }
    return true;
}

static fl_spans copy_spans(fl_spans spans, fl_arena *arena)
{
    return (fl_spans){
        spans.count ? fl_arena_copy(arena, spans.items, spans.count * sizeof *spans.items) : NULL,
        spans.count, spans.count};
}

bool fl_chat_apply(fl_renderer *renderer, const fl_chat *chat, const fl_chat_input *input,
                   const fl_render_input *settings, fl_arena *arena, fl_chatted *out, fl_error *err)
{
    fl_value tools = fl_unpack_list(input->tools, arena);
    fl_member fixed[] = {{.key = FL_STR("messages")},
                         {.key = FL_STR("add_generation_prompt")},
                         {FL_STR("tools"), tools, NULL},
                         {.key = FL_STR("documents")}};
    conversation talk = {
        renderer, tools.kind != FL_NULL && chat->with_tools ? chat->with_tools : chat->plain,
        *settings, FL_ARENA_ARRAY(arena, fl_member, FL_COUNT(fixed) + chat->tokens.count),
        .turns = input->messages.items};
    for (size_t i = 0; i < FL_COUNT(fixed) + chat->tokens.count; i++)
        talk.members[i] = i < FL_COUNT(fixed) ? fixed[i] : chat->tokens.items[i - FL_COUNT(fixed)];
    talk.variables = fl_map(talk.members, FL_COUNT(fixed) + chat->tokens.count);
    *out = (fl_chatted){0};
    if (!render_turns(&talk, input->messages.len, input->generation_prompt, &out->rendering, err))
        return false;
    if (!input->wants_mask || fl_template_marks_generation(talk.template)) {
        out->trained = out->rendering.generations;
        return true;
    }
    out->rendering.text = fl_arena_str(arena, out->rendering.text);
    out->rendering.substitutions = copy_spans(out->rendering.substitutions, arena);
    talk.settings.wants_substitutions = false;
    return derive_mask(&talk, input->messages.len, arena, out, err);
}
