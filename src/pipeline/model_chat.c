#include "pipeline/model.h"

#include <stdlib.h>

#include "io/document.h"
#include "io/file.h"
#include "io/stores/hub.h"

static const char *const special_tokens[] = {"bos_token", "eos_token", "unk_token", "sep_token",
                                             "pad_token", "cls_token", "mask_token"};

static const char *named_template(const cJSON *templates, const char *name)
{
    for (const cJSON *entry = templates ? templates->child : NULL; entry; entry = entry->next)
        if (fl_str_is(fl_cstr(fl_document_text(entry, "name")), name))
            return fl_document_text(entry, "template");
    return NULL;
}

static bool describe_chat(const char *config, const char *jinja, fl_buf *out, fl_error *err)
{
    fl_buf text = {0};
    cJSON *document = config ? fl_document_load(config, err) : cJSON_CreateObject(),
          *kept = cJSON_CreateObject();
    bool ok = document && (!jinja || fl_file_read_text(jinja, &text, err));
    const cJSON *templates = fl_document_get(document, "chat_template");
    const char *plain = jinja                      ? fl_buf_cstr(&text)
                        : cJSON_IsArray(templates) ? named_template(templates, "default")
                                                   : cJSON_GetStringValue(templates);
    ok = ok && (plain || fl_fail(err, FL_BAD_INPUT,
                                 "%s has no `chat_template`, and no chat_template.jinja is beside "
                                 "it; a base model often has none",
                                 config));
    if (ok) {
        cJSON_AddStringToObject(kept, "chat_template", plain);
        if (!jinja && named_template(templates, "tool_use"))
            cJSON_AddStringToObject(kept, "tool_use", named_template(templates, "tool_use"));
        for (size_t i = 0; i < FL_COUNT(special_tokens); i++) {
            const cJSON *token = fl_document_get(document, special_tokens[i]);
            const char *content = cJSON_IsObject(token) ? fl_document_text(token, "content")
                                                        : cJSON_GetStringValue(token);
            if (content)
                cJSON_AddStringToObject(kept, special_tokens[i], content);
        }
        fl_document_write(kept, out);
    }
    cJSON_Delete(document);
    cJSON_Delete(kept);
    fl_buf_free(&text);
    return ok;
}

bool fl_recipe_chat(const fl_recipe *recipe, fl_job *job, fl_buf *out, fl_error *err)
{
    const char *place = fl_recipe_get(recipe, "chat");
    if (fl_recipe_get(recipe, "chat-config")) {
        fl_buf_text(out, fl_recipe_get(recipe, "chat-config"));
        return true;
    }
    bool is_file = !fl_path_is_folder(place) && (fl_path_exists(place) || !fl_is_model_name(place)),
         is_config = fl_str_ends(fl_cstr(place), FL_STR(".json"));
    char *model = is_file ? fl_path_parent(place) : fl_strdup(place), *config = NULL, *jinja = NULL;
    if (is_file)
        *(is_config ? &config : &jinja) = fl_strdup(place);
    bool searches = !is_file || fl_path_is_folder(model);
    bool ok =
        (config || !searches || fl_model_file(model, "tokenizer_config.json", job, &config, err)) &&
        (jinja || !searches || fl_model_file(model, "chat_template.jinja", job, &jinja, err));
    ok = ok &&
         (config || jinja ||
          fl_fail(err, FL_BAD_INPUT,
                  "%s has neither a tokenizer_config.json nor a chat_template.jinja", place)) &&
         describe_chat(config, jinja, out, err);
    free(model);
    free(config);
    free(jinja);
    return ok;
}
