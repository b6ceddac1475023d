/* Reads and checks a model's side files. */
#include <stdlib.h>

#include "base/utf8.h"
#include "io/stores/hub.h"
#include "tokenize/load/description.h"
#include "tokenize/model_config.h"
#include "value/json.h"

/* The settings of tokenizer_config.json that are true, false or null. */
#define FLAGS                                                                         \
    "add_bos_token add_eos_token add_prefix_space do_lower_case keep_accents legacy " \
    "split_by_punct split_special_tokens strip_accents tokenize_chinese_chars "       \
    "trim_offsets " TK_WORDS_SETTING
#define OTHER_SETTINGS                                                                 \
    "added_tokens_decoder additional_special_tokens auto_map chat_template extra_ids " \
    "extra_special_tokens max_len model_max_length model_specific_special_tokens "     \
    "tokenizer_class truncation_side"
/* These change no id in AutoTokenizer: they are notes, or are for decoding, for padding, or for
 * the slow tokenizers of old. */
#define IDLE_SETTINGS                                                                          \
    "_commit_hash _name_or_path backend chat_control_tokens clean_up_tokenization_spaces "     \
    "do_basic_tokenize errors from_slow full_tokenizer_file is_local local_files_only "        \
    "max_length merges_file model_input_names name_or_path never_split pad_to_multiple_of "    \
    "pad_token_type_id padding_side processor_class remove_space response_schema "             \
    "return_attention_mask "                                                                   \
    "response_template sp_model_kwargs spaces_between_special_tokens special_tokens_map_file " \
    "stride tokenizer_file truncation_strategy unk_id use_default_system_prompt use_fast "     \
    "vocab_file vocab_size vocab_type"
/* Those that we do not follow, and that are off unless they are true. */
#define UNFOLLOWED_FLAGS "fix_mistral_regex sanitize_control_tokens"

static bool is_listed(const char *words, fl_str key)
{
    return fl_str_word_index(words, key) != FL_NONE;
}

bool tk_parse_object(fl_str text, fl_arena *arena, fl_value *out, fl_error *err)
{
    size_t fault = 0;
    text = fl_without_bom(text);
    if (!fl_json_parse(text, arena, out, &fault, err)) {
        err->status = FL_BAD_INPUT;
        return fl_context(err, "line %zu", fl_line_at(text, fault));
    }
    return out->kind == FL_MAP ||
           fl_fail(err, FL_BAD_INPUT, "it holds %s, not a JSON object", fl_kind_name(out->kind));
}

static bool read_object(const char *path, fl_arena *arena, fl_str *text, fl_value *out,
                        fl_error *err)
{
    fl_buf bytes = {0};
    bool ok = fl_file_read(path, &bytes, err);
    *text = fl_arena_take(arena, &bytes);
    return ok && (tk_parse_object(*text, arena, out, err) || fl_context(err, "%s", path));
}

bool fl_config_read(const char *path, fl_arena *arena, fl_value *out, fl_error *err)
{
    fl_str text;
    return read_object(path, arena, &text, out, err);
}

static bool read_and_hash(tk_description *self, const char *path, fl_value *out, fl_error *err)
{
    fl_str text;
    bool ok = read_object(path, &self->arena, &text, out, err);
    fl_sha256_add(&self->side_hash, text);
    FL_ARENA_PUSH(&self->arena, self->side_files, path);
    return ok;
}

bool tk_find_file(tk_description *self, const char *name, const char **path, fl_error *err)
{
    char *found = NULL;
    bool ok = fl_model_file(self->model, name, self->job, &found, err);
    *path = found ? fl_arena_str(&self->arena, fl_cstr(found)).ptr : NULL;
    free(found);
    return ok;
}

bool tk_setting(const tk_description *self, const char *key, bool fallback)
{
    return tk_get(&self->config, key) ? tk_flag(&self->config, key, false) : fallback;
}

void tk_warn(tk_description *self, const char *format, ...)
{
    fl_buf text = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&text, format, args);
    va_end(args);
    const char *warning = fl_arena_take(&self->arena, &text).ptr;
    FL_ARENA_PUSH(&self->arena, self->warnings, warning);
}

static bool is_token(const fl_value *value)
{
    return value->kind == FL_TEXT || tk_content(value).len > 0;
}

static bool holds_tokens(const fl_value *value)
{
    for (size_t i = 0; value->kind >= FL_LIST && i < value->len; i++)
        if (!is_token(value->kind == FL_LIST ? &value->items[i] : &value->members[i].value))
            return false;
    return value->kind >= FL_LIST;
}

/* What the setting should be, if it is something else; else NULL. */
static const char *fault_in(fl_str key, const fl_value *value)
{
    enum { MOST_SENTINELS = 100000 };
    if (value->kind == FL_NULL)
        return NULL;
    if (is_listed(FLAGS, key))
        return value->kind == FL_BOOL ? NULL : "true or false";
    for (size_t i = 0; i < TK_STANDARD_NAMES; i++)
        if (fl_str_is(key, tk_token_names[i]))
            return is_token(value) ? NULL : "a text, or an object with `content`";
    if (is_listed("additional_special_tokens extra_special_tokens added_tokens_decoder", key))
        return holds_tokens(value) ? NULL : "a list or an object of tokens";
    if (fl_str_is(key, "extra_ids"))
        return tk_as_number(value, UINT32_MAX) <= MOST_SENTINELS ? NULL : "a count up to 100,000";
    if (fl_str_is(key, "truncation_side"))
        return is_listed("left right", tk_as_string(value)) ? NULL : "left or right";
    return NULL;
}

static bool is_known(fl_str key, const fl_value *value)
{
    return value->kind == FL_NULL || (value->kind >= FL_LIST && value->len == 0) ||
           (fl_str_ends(key, FL_STR("_token")) && is_token(value)) ||
           is_listed(FLAGS " " OTHER_SETTINGS " " IDLE_SETTINGS, key) ||
           (is_listed(UNFOLLOWED_FLAGS, key) && value->kind == FL_BOOL && !value->boolean);
}

static bool check_settings(tk_description *self, const char *path, const fl_value *settings,
                           fl_error *err)
{
    enum { MOST_NAMED = 10, MOST_SHOWN = 60 };
    fl_buf text = {0};
    size_t unknown = 0;
    for (const fl_member *at = settings->members; at < settings->members + settings->len; at++) {
        const char *wanted = fault_in(at->key, &at->value);
        if (wanted) {
            text.len = 0;
            fl_json_write(&at->value, &text);
            fl_str shown = fl_arena_take(&self->arena, &text);
            return fl_fail(err, FL_BAD_INPUT, "%s: `%.*s` is %.*s, but must be %s", path,
                           FL_STR_ARG(at->key), (int)fl_utf8_offset(shown, MOST_SHOWN), shown.ptr,
                           wanted);
        }
        if (!is_known(at->key, &at->value) && unknown++ < MOST_NAMED)
            fl_buf_printf(&text, "%s`%.*s`", text.len ? ", " : "", FL_STR_ARG(at->key));
    }
    if (unknown > 0)
        tk_warn(self, "%s: %.*s has settings that are not followed: %s%s", self->model,
                FL_STR_ARG(fl_path_name(path)), fl_buf_cstr(&text),
                unknown > MOST_NAMED ? " and more" : "");
    fl_buf_free(&text);
    return true;
}

/* `path` is NULL to look for the file in the model. */
static bool read_settings(tk_description *self, const char *name, const char *path, fl_value *out,
                          fl_error *err)
{
    fl_sha256_add(&self->side_hash, fl_cstr(name));
    return (path || tk_find_file(self, name, &path, err)) &&
           (!path || (read_and_hash(self, path, out, err) && check_settings(self, path, out, err)));
}

static bool read_added_by_name(tk_description *self, fl_error *err)
{
    const char *path;
    fl_value *ids = &self->added_by_name;
    if (!tk_find_file(self, "added_tokens.json", &path, err) ||
        (path && !read_and_hash(self, path, ids, err)))
        return false;
    for (size_t i = 0; i < ids->len; i++)
        if (tk_as_number(&ids->members[i].value, FL_NO_TOKEN) == FL_NO_TOKEN)
            return fl_fail(err, FL_BAD_INPUT, "%s: the token `%.*s` has no whole number as its id",
                           path, FL_STR_ARG(ids->members[i].key));
    return true;
}

/* Training rewrites config.json, so only what is used of it counts towards the hash. */
static bool read_model_config(tk_description *self, fl_error *err)
{
    const char *path;
    fl_value config = fl_null();
    if (!tk_find_file(self, "config.json", &path, err) ||
        (path && !fl_config_read(path, &self->arena, &config, err)))
        return false;
    self->model_type = tk_string(&config, "model_type");
    self->model_class = tk_string(&config, "tokenizer_class");
    fl_sha256_add(&self->side_hash, self->model_type);
    fl_sha256_add(&self->side_hash, self->model_class);
    return true;
}

bool tk_read_side_files(tk_description *self, const char *config, fl_error *err)
{
    fl_sha256_start(&self->side_hash);
    return read_settings(self, "tokenizer_config.json", config, &self->config, err) &&
           read_model_config(self, err) &&
           (tk_get(&self->config, "added_tokens_decoder") ||
            (read_settings(self, "special_tokens_map.json", NULL, &self->token_map, err) &&
             read_added_by_name(self, err)));
}
