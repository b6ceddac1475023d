#include "tokenize/load/files.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "io/file.h"
#include "io/output.h"
#include "io/stores/hub.h"
#include "tokenize/tokenizer.h"

/* Made from data/vocab.txt at build time. */
extern const char fl_builtin_vocabulary[];

static bool find_in_model(const char *model, fl_job *job, tk_files *out, fl_error *err)
{
    static const char *const names[] = {"tokenizer.json",         "tokenizer.json.gz", "vocab.txt",
                                        "tokenizer.model",        "spiece.model",      "spm.model",
                                        "sentencepiece.bpe.model"};
    for (size_t i = 0; !out->path && i < FL_COUNT(names); i++)
        if ((i != 1 || fl_path_is_folder(model)) &&
            !fl_model_file(model, names[i], job, &out->path, err))
            return false;
    if (!out->path)
        return fl_fail(
            err, FL_BAD_INPUT,
            "%s: no tokenizer.json, vocab.txt or SentencePiece model was found under this name",
            model);
    char *config = NULL;
    bool ok = fl_model_file(model, "tokenizer_config.json", job, &config, err) &&
              (!config || (out->config = fl_document_load(config, err)));
    free(config);
    return ok;
}

bool tk_read_files(const char *place, fl_job *job, tk_files *out, fl_error *err)
{
    if (strcmp(place, FL_BUILTIN_TOKENIZER) == 0) {
        fl_buf_text(&out->bytes, fl_builtin_vocabulary);
        return true;
    }
    if (!fl_path_is_folder(place) && (fl_path_exists(place) || !fl_is_model_name(place)))
        out->path = fl_strdup(place);
    return (out->path || find_in_model(place, job, out, err)) &&
           fl_file_read(out->path, &out->bytes, err);
}

void tk_files_free(tk_files *found)
{
    free(found->path);
    fl_buf_free(&found->bytes);
    cJSON_Delete(found->config);
}

bool tk_is_sentencepiece(const tk_files *found)
{
    return fl_str_ends(fl_cstr(found->path), FL_STR(".model"));
}

bool tk_make_json(tk_files *found, bool cased, fl_error *err)
{
    fl_str text = fl_without_bom(fl_buf_view(&found->bytes));
    if (fl_str_starts(fl_str_trim(text), FL_STR("{")))
        return true;
    fl_buf json = {0};
    bool ok = tk_json_of_vocabulary(
        text, cased || !fl_document_flag(found->config, "do_lower_case", true), &json, err);
    fl_buf_free(&found->bytes);
    found->bytes = json;
    return ok;
}

/* Without the name of a class that needs the model's own code. */
static void write_plain_config(const fl_tokenizer *tokenizer, fl_buf *out)
{
    const fl_tokenizer_facts *facts = fl_tokenizer_about(tokenizer);
    const struct {
        const char *key;
        uint32_t id;
    } specials[] = {{"unk_token", facts->unknown_id},
                    {"bos_token", facts->start_id},
                    {"eos_token", facts->end_id},
                    {"pad_token", facts->pad_id}};
    cJSON *config = cJSON_CreateObject();
    cJSON_AddStringToObject(config, "tokenizer_class", "PreTrainedTokenizerFast");
    for (size_t i = 0; i < FL_COUNT(specials); i++) {
        char *token = fl_str_dup(fl_tokenizer_spelling(tokenizer, specials[i].id));
        if (*token)
            cJSON_AddStringToObject(config, specials[i].key, token);
        free(token);
    }
    if (facts->max_length)
        fl_document_add_count(config, "model_max_length", facts->max_length);
    fl_document_write(config, out);
    cJSON_Delete(config);
}

bool fl_tokenizer_save(const fl_tokenizer *tokenizer, const fl_tokenizer_options *options,
                       const char *folder, bool replace, fl_error *err)
{
    tk_files found = {0};
    fl_buf config = {0};
    fl_arena arena = {0};
    write_plain_config(tokenizer, &config);
    bool ok = tk_read_files(options->place, NULL, &found, err);
    if (ok && tk_is_sentencepiece(&found))
        ok = fl_file_write(fl_path_in(&arena, folder, "tokenizer.model"), fl_buf_view(&found.bytes),
                           replace, err);
    else if (ok)
        ok = tk_make_json(&found, options->cased, err) &&
             fl_file_write(fl_path_in(&arena, folder, "tokenizer.json"), fl_buf_view(&found.bytes),
                           replace, err) &&
             fl_file_write(fl_path_in(&arena, folder, "tokenizer_config.json"),
                           fl_buf_view(&config), replace, err);
    tk_files_free(&found);
    fl_buf_free(&config);
    fl_arena_free(&arena);
    return ok;
}
