/* Builds a tokenizer from its description. */
#include "base/utf8.h"
#include "tokenize/load/description.h"
#include "tokenize/tokenizer_internal.h"

static bool read_template(const fl_value *json, const char *key, tk_layout *out, fl_error *err)
{
    fl_value places = tk_list(json, key);
    out->count = 0;
    for (size_t i = 0; i < places.len; i++) {
        const fl_value *text = tk_get(&places.items[i], "Sequence"),
                       *special = tk_get(&places.items[i], "SpecialToken");
        if (text) {
            FL_PUSH(*out, (tk_place){FL_NO_TOKEN, tk_number(text, "type_id", 0),
                                     fl_str_is(tk_string(text, "id"), "B")});
            continue;
        }
        fl_value ids =
            tk_list(fl_map_get(tk_get(json, "special_tokens"), tk_string(special, "id")), "ids");
        if (ids.len == 0)
            return fl_fail(err, FL_BAD_INPUT, "the post-processor has no id for `%.*s`",
                           FL_STR_ARG(tk_string(special, "id")));
        for (size_t k = 0; k < ids.len; k++)
            FL_PUSH(*out, (tk_place){tk_as_number(&ids.items[k], 0),
                                     tk_number(special, "type_id", 0), FL_ADDED});
    }
    return true;
}

/* BERT's is "cls A sep B sep"; RoBERTa's doubles the middle one, and has one type. */
static void read_classic(fl_tokenizer *tokenizer, const fl_value *json, bool is_roberta)
{
    fl_value cls = tk_list(json, "cls"), sep = tk_list(json, "sep");
    uint32_t first = cls.len == 2 ? tk_as_number(&cls.items[1], 0) : 0,
             last = sep.len == 2 ? tk_as_number(&sep.items[1], 0) : 0;
    const tk_place places[] = {{first, 0, FL_ADDED},          {FL_NO_TOKEN, 0, 0},
                               {last, 0, FL_ADDED},           {last, 0, FL_ADDED},
                               {FL_NO_TOKEN, !is_roberta, 1}, {last, !is_roberta, FL_ADDED}};
    tokenizer->zeroes_types = is_roberta;
    for (size_t pair = 0; pair < 2; pair++) {
        tokenizer->layouts[pair].count = 0;
        for (size_t i = 0; i < (pair ? 6 : 3); i++)
            if (i != 3 || is_roberta)
                FL_PUSH(tokenizer->layouts[pair], places[i]);
    }
}

static bool read_post_processor(fl_tokenizer *tokenizer, const fl_value *json, fl_error *err)
{
    fl_str type = tk_string(json, "type");
    bool is_roberta = fl_str_is(type, "RobertaProcessing");
    if (is_roberta || fl_str_is(type, "ByteLevel")) {
        tokenizer->trims_offsets |= tk_flag(json, "trim_offsets", true);
        tokenizer->keeps_first_space = tk_flag(json, "add_prefix_space", true);
    }
    if (fl_str_is(type, "TemplateProcessing"))
        return read_template(json, "single", &tokenizer->layouts[0], err) &&
               read_template(json, "pair", &tokenizer->layouts[1], err);
    if (is_roberta || fl_str_is(type, "BertProcessing"))
        read_classic(tokenizer, json, is_roberta);
    else if (json && json->kind != FL_NULL && !fl_str_is(type, "ByteLevel") &&
             !fl_str_is(type, "Sequence"))
        return tk_fail_unknown("post-processor", type, err);
    fl_value parts = tk_list(json, "processors");
    for (size_t i = 0; i < parts.len; i++)
        if (!read_post_processor(tokenizer, &parts.items[i], err))
            return false;
    return true;
}

/* A part that later borrows from its description. */
static const fl_value *keep(fl_tokenizer *tokenizer, const fl_value *json, const char *key)
{
    fl_value copy =
        tk_get(json, key) ? fl_value_copy(tk_get(json, key), &tokenizer->arena) : fl_null();
    return fl_arena_copy(&tokenizer->arena, &copy, sizeof copy);
}

/* Any two tokens that make a third merge: by the id of the whole, then the length of the left. */
static void derive_merges(tk_description *self, tk_model *model)
{
    FL_VEC(fl_value) merges = {0};
    fl_buf scratch = {0};
    fl_value json = *tk_get(&self->json, "model");
    const fl_value *vocab = tk_get(&json, "vocab");
    tk_merges_reserve(&model->merges, 2 * (size_t)vocab->len);
    for (size_t i = 0; i < vocab->len; i++) {
        fl_str whole = vocab->members[i].key;
        for (size_t cut = 1; cut < whole.len; cut++) {
            const fl_str left = {whole.ptr, cut}, right = fl_str_from(whole, cut);
            if (fl_utf8_continues(whole.ptr[cut]) ||
                !tk_add_merge(model, left, right, (uint32_t)merges.count, &scratch))
                continue;
            const fl_value pair[] = {fl_text(left), fl_text(right)};
            FL_ARENA_PUSH(&self->values, merges,
                          fl_list(fl_arena_copy(&self->values, pair, sizeof pair), 2));
        }
    }
    fl_buf_free(&scratch);
    tk_set(self, &json, "merges", fl_list(merges.items, merges.count));
    tk_set(self, &self->json, "model", json);
}

bool tk_build_steps(tk_description *self, fl_tokenizer *tokenizer, fl_error *err)
{
    const fl_value *json = &self->json;
    if (!tk_read_normalizer(keep(tokenizer, json, "normalizer"), &tokenizer->arena,
                            &tokenizer->normalizers, err) ||
        !tk_read_cutters(keep(tokenizer, json, "pre_tokenizer"), &tokenizer->cutters, err) ||
        !tk_read_model(tk_get(json, "model"), self->has_exact_scores, &tokenizer->model, err))
        return false;
    if (self->lacks_merges)
        derive_merges(self, &tokenizer->model);
    return true;
}

bool tk_build_layouts(const tk_description *self, fl_tokenizer *tokenizer, fl_error *err)
{
    return read_post_processor(tokenizer, tk_get(&self->json, "post_processor"), err);
}
