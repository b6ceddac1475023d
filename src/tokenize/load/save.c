/* Writes a tokenizer's description as a generic model's folder. */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "io/output.h"
#include "tokenize/load/description.h"
#include "tokenize/tokenizer_internal.h"
#include "value/json.h"

static fl_value flags_of(tk_description *self, const tk_declared *token, bool has_id)
{
    const fl_member members[] = {{FL_STR("id"), fl_uint(token->id), NULL},
                                 {FL_STR("content"), fl_text(token->content), NULL},
                                 {FL_STR("single_word"), fl_bool(token->single_word), NULL},
                                 {FL_STR("lstrip"), fl_bool(token->lstrip), NULL},
                                 {FL_STR("rstrip"), fl_bool(token->rstrip), NULL},
                                 {FL_STR("normalized"), fl_bool(token->normalized), NULL},
                                 {FL_STR("special"), fl_bool(token->special), NULL}};
    const fl_member *kept = fl_arena_copy(&self->arena, members, sizeof members);
    return fl_map(kept + !has_id, FL_COUNT(members) - !has_id);
}

/* A class reads its scores exactly, but a generic file's may be read one bit off, and that bit
 * decides between cuts of equal score. So write a neighbour that is read as the score. */
static double spelt_for_serde(double score)
{
    double below = score, above = score;
    for (int step = 0; step < 3; step++) {
        if (fl_double_as_serde_reads(below) == score)
            return below;
        if (fl_double_as_serde_reads(above) == score)
            return above;
        below = nextafter(below, -INFINITY);
        above = nextafter(above, INFINITY);
    }
    return score;
}

static void respell_scores(tk_description *self)
{
    fl_value model = *tk_get(&self->json, "model"), pieces = tk_list(&model, "vocab");
    if (pieces.len == 0 || !self->has_exact_scores)
        return;
    fl_value *items = FL_ARENA_ARRAY(&self->arena, fl_value, 3 * (size_t)pieces.len);
    for (size_t i = 0; i < pieces.len; i++) {
        fl_value *pair = items + pieces.len + 2 * i;
        pair[0] = pieces.items[i].items[0];
        pair[1] = fl_double(spelt_for_serde(fl_value_real(&pieces.items[i].items[1])));
        items[i] = fl_list(pair, 2);
    }
    tk_set(self, &model, "vocab", fl_list(items, pieces.len));
    tk_set(self, &self->json, "model", model);
}

static void write_tokenizer(tk_description *self, fl_buf *out)
{
    fl_value *added = FL_ARENA_ARRAY(&self->arena, fl_value, self->added.count);
    for (size_t i = 0; i < self->added.count; i++)
        added[i] = flags_of(self, &self->added.items[i], true);
    tk_set(self, &self->json, "added_tokens", fl_list(added, self->added.count));
    tk_set(self, &self->json, "truncation", fl_null());
    tk_set(self, &self->json, "padding", fl_null());
    respell_scores(self);
    fl_json_write(&self->json, out);
    fl_buf_char(out, '\n');
}

/* A single file names no tokens, so Python gets those that we take by their spelling. One that is
 * not an added token already is left out, since naming it would change ids. */
static void name_usual_tokens(tk_description *self, const fl_tokenizer_facts *facts)
{
    const uint32_t ids[] = {[TK_BOS] = facts->start_id,
                            [TK_EOS] = facts->end_id,
                            [TK_UNK] = facts->unknown_id,
                            [TK_SEP] = FL_NO_TOKEN,
                            [TK_PAD] = facts->pad_id};
    for (size_t i = 0; i < self->added.count; i++)
        for (size_t k = 0; k < FL_COUNT(ids); k++)
            if (self->added.items[i].id == ids[k] && tk_named(self, k).len == 0)
                self->named.items[k].value = fl_text(self->added.items[i].content);
}

static void write_setting(const char *key, fl_value value, fl_buf *out)
{
    fl_buf_text(out, out->len ? ",\n  " : "{\n  ");
    fl_json_write_text(fl_cstr(key), out);
    fl_buf_text(out, ": ");
    fl_json_write(&value, out);
}

static void write_named_tokens(tk_description *self, fl_buf *out)
{
    size_t count = self->named.count - TK_STANDARD_NAMES;
    fl_member *others = self->named.items + TK_STANDARD_NAMES;
    for (size_t i = 0; i < TK_STANDARD_NAMES; i++)
        if (tk_named(self, i).len > 0)
            write_setting(tk_token_names[i], fl_text(tk_named(self, i)), out);
    for (size_t i = 0; i < count; i++)
        others[i].value = fl_text(tk_content(&others[i].value));
    if (count > 0)
        write_setting("extra_special_tokens", fl_map(others, count), out);
}

static void write_config(tk_description *self, const fl_tokenizer *tokenizer, fl_buf *out)
{
    static const char *const kept[] = {"add_bos_token", "add_eos_token", "split_special_tokens"};
    write_setting("tokenizer_class", fl_text(FL_STR("PreTrainedTokenizerFast")), out);
    if (!self->model)
        name_usual_tokens(self, &tokenizer->facts);
    write_named_tokens(self, out);
    for (size_t i = tk_runs_as_sentencepiece(self) ? 0 : 2; i < FL_COUNT(kept); i++)
        if (tk_setting(self, kept[i], false))
            write_setting(kept[i], fl_bool(true), out);
    if (tokenizer->facts.max_length)
        write_setting("model_max_length", fl_uint(tokenizer->facts.max_length), out);
    if (tokenizer->cuts_start)
        write_setting("truncation_side", fl_text(FL_STR("left")), out);
    if (tokenizer->prefixes_words)
        write_setting(TK_WORDS_SETTING, fl_bool(true), out);
    static const char *const passed_on[] = {"padding_side", "model_input_names", "chat_template"};
    for (size_t i = 0; i < FL_COUNT(passed_on); i++) {
        const fl_value *value = tk_get(&self->config, passed_on[i]);
        if (value && value->kind != FL_NULL)
            write_setting(passed_on[i], *value, out);
    }
    /* With this key, no older side file in the folder is read. */
    fl_member *added = FL_ARENA_ARRAY(&self->arena, fl_member, self->added.count);
    for (size_t i = 0; i < self->added.count; i++)
        added[i] =
            (fl_member){fl_cstr(fl_arena_format(&self->arena, "%" PRIu32, self->added.items[i].id)),
                        flags_of(self, &self->added.items[i], false), NULL};
    write_setting("added_tokens_decoder", fl_map(added, self->added.count), out);
    fl_buf_text(out, "\n}\n");
}

/* Template files outrank the saved configuration. */
static void warn_of_templates(tk_description *self, const char *folder)
{
    static const char *const names[] = {"chat_template.jinja", "additional_chat_templates"};
    for (size_t i = 0; i < FL_COUNT(names); i++) {
        const char *path = fl_path_in(&self->arena, folder, names[i]);
        if (fl_path_exists(path))
            fl_job_warn(self->job,
                        "%s will be read in place of the saved chat templates; remove it if it is "
                        "another model's",
                        path);
    }
}

static bool write_files(tk_description *self, const fl_tokenizer *tokenizer, const char *folder,
                        bool replace, fl_error *err)
{
    const char *json_path = fl_path_in(&self->arena, folder, "tokenizer.json"),
               *config_path = fl_path_in(&self->arena, folder, "tokenizer_config.json");
    bool is_copied = tk_runs_as_sentencepiece(self);
    if (is_copied && fl_path_exists(json_path))
        return fl_fail(
            err, FL_BAD_INPUT,
            "%s would be read in place of the saved tokenizer.model; choose another folder",
            json_path);
    if (!replace && fl_path_exists(config_path))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; add --force to replace it", config_path);
    warn_of_templates(self, folder);
    fl_buf json = {0}, config = {0};
    if (!is_copied)
        write_tokenizer(self, &json);
    write_config(self, tokenizer, &config);
    bool ok =
        fl_file_write(is_copied ? fl_path_in(&self->arena, folder, "tokenizer.model") : json_path,
                      fl_buf_view(is_copied ? &self->bytes : &json), replace, err) &&
        fl_file_write(config_path, fl_buf_view(&config), replace, err);
    fl_buf_free(&json);
    fl_buf_free(&config);
    return ok;
}

bool fl_tokenizer_save(const fl_tokenizer_options *options, const fl_value *chat_templates,
                       const char *folder, bool replace, fl_job *job, fl_error *err)
{
    tk_description self = {.job = job};
    fl_tokenizer *tokenizer = tk_load(&self, options, err);
    tk_set(&self, &self.config, "chat_template", *chat_templates);
    char *own = self.path ? fl_path_parent(self.path) : NULL;
    bool ok =
        tokenizer &&
        (!own || !fl_path_same(folder, own) || (!self.model && self.is_guessed) ||
         fl_fail(err, FL_BAD_INPUT, "%s is the tokenizer's own folder; choose another", folder)) &&
        write_files(&self, tokenizer, folder, replace, err);
    free(own);
    fl_tokenizer_unref(tokenizer);
    tk_description_free(&self);
    return ok;
}
