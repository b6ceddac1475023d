#include "template/dialects/chat.h"

#include <stdlib.h>

#include "io/document.h"
#include "template/dialects/omissions.h"

typedef struct {
    fl_template *template;
    fl_str source;
    fl_turn_form form;
} chat_template;

enum { PLAIN, WITH_TOOLS, TEMPLATES };

struct fl_chat {
    chat_template templates[TEMPLATES]; /* the second may be empty */
    FL_VEC(fl_member) tokens;
    fl_arena arena;
};

static bool compile(fl_chat *chat, size_t which, const char *source, fl_error *err)
{
    chat_template *own = &chat->templates[which];
    own->source = fl_arena_str(&chat->arena, fl_cstr(source));
    return (own->template = fl_template_compile(own->source, FL_JINJA_CHAT, err));
}

fl_chat *fl_chat_compile(fl_str description, const char *source, fl_error *err)
{
    cJSON *document = fl_document_parse(description, "--chat-config", err);
    if (!document)
        return NULL;
    fl_chat *chat = FL_NEW(fl_chat);
    const char *with_tools = source ? NULL : fl_document_text(document, "tool_use");
    for (const cJSON *token = document->child; token; token = token->next)
        if (token->string && cJSON_IsString(token) && strcmp(token->string, "chat_template") != 0 &&
            strcmp(token->string, "tool_use") != 0)
            FL_ARENA_PUSH(&chat->arena, chat->tokens,
                          (fl_member){fl_arena_str(&chat->arena, fl_cstr(token->string)),
                                      fl_text_or_bytes(
                                          fl_arena_str(&chat->arena, fl_cstr(token->valuestring))),
                                      NULL});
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

static fl_value tokens_of(const fl_chat *chat)
{
    return fl_map(chat->tokens.items, chat->tokens.count);
}

void fl_chat_prepare_masks(fl_chat *chat, const fl_job *job)
{
    fl_renderer *renderer = fl_renderer_new();
    for (chat_template *own = chat->templates; own < chat->templates + TEMPLATES; own++)
        if (own->template)
            own->form = fl_find_turn_form(
                &(fl_transcriber){renderer, own->template, {.job = job}, .arena = &chat->arena},
                tokens_of(chat));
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
    fl_transcriber_load(transcriber, &mended, tokens_of(chat));
    return fl_transcribe(transcriber, transcriber->count, input->generation_prompt, &transcript,
                         &again) &&
           fl_advise(err, "a call's `arguments` are JSON text, and this template needs an object");
}

bool fl_chat_apply(fl_renderer *renderer, const fl_chat *chat, const fl_chat_input *input,
                   const fl_render_input *settings, fl_arena *arena, fl_chatted *out, fl_error *err)
{
    const fl_conversation *conversation = &input->conversation;
    bool has_tools = conversation->tools.kind != FL_NULL && chat->templates[WITH_TOOLS].template;
    const chat_template *own = &chat->templates[has_tools ? WITH_TOOLS : PLAIN];
    fl_transcriber transcriber = {renderer, own->template, *settings, .arena = arena};
    fl_transcript whole;
    transcriber.settings.wants_substitutions = false;
    fl_transcriber_load(&transcriber, conversation, tokens_of(chat));
    if (!fl_transcribe(&transcriber, transcriber.count, input->generation_prompt, &whole, err))
        return explain_failure(&transcriber, chat, input, err);
    *out = (fl_chatted){whole.rendering.text, .remarks = conversation->remarks};
    fl_remark_on_omissions(&transcriber, &whole, conversation, own->source, &out->remarks);
    if (!input->wants_mask)
        return true;
    out->text = whole.rendering.text = fl_arena_str(arena, whole.rendering.text);
    fl_mask_options options = {own->form, input->train_on, input->generation_prompt,
                               input->examples_end};
    return fl_mask_loss(&transcriber, &whole, &options, &out->trained, &out->remarks, err);
}
