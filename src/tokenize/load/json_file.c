/* Reads a tokenizer.json. */
#include "base/pages.h"
#include "base/utf8.h"
#include "tokenize/load/settings.h"
#include "tokenize/parts.h"
#include "value/json.h"

#define MOST_FIRST_ROOM ((size_t)64 << 20)

/* As in `tokenizers`, a token that the model lacks gets the next free id, whatever the file says.
 */
static void read_added(fl_tokenizer *tokenizer, fl_value list)
{
    tk_text original = {0}, buffers[2] = {{0}};
    uint32_t next_id =
        (uint32_t)(tokenizer->model.scores.count ? tokenizer->model.scores.count
                                                 : tokenizer->model.vocabulary.count);
    for (size_t i = 0; i < list.len && next_id < TK_MOST_IDS; i++) {
        const fl_value *json = &list.items[i];
        fl_str content = tk_string(json, "content");
        uint32_t id = fl_tokenizer_id(tokenizer, content);
        if (content.len == 0)
            continue;
        if (id == FL_NO_TOKEN)
            tk_model_add(&tokenizer->model, content, id = next_id++, true);
        tk_vocabulary_put(&tokenizer->added_ids, content, id);
        bool is_normalized = tk_flag(json, "normalized", false);
        if (is_normalized) {
            tk_start(&original, content);
            content = tk_str(tk_normalize(&tokenizer->normalizers, tk_view(&original), buffers));
        }
        tk_added_put(is_normalized ? &tokenizer->normalized_added : &tokenizer->raw_added,
                     (tk_added_token){content, id, tk_flag(json, "single_word", false),
                                      tk_flag(json, "lstrip", false),
                                      tk_flag(json, "rstrip", false)},
                     &tokenizer->arena);
    }
    tk_text_free(&original);
    tk_text_free(&buffers[0]);
    tk_text_free(&buffers[1]);
}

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

bool tk_read_json(fl_tokenizer *tokenizer, fl_str json, fl_error *err)
{
    /* The values take several times the text's size, and are too brief to pay for small pages. */
    size_t room = FL_MIN(8 * json.len, MOST_FIRST_ROOM);
    char *pages = fl_pages_new(room);
    fl_arena arena = {.next = pages, .room = room};
    fl_value file;
    size_t fault = 0;
    bool ok = (fl_json_parse(json, &arena, &file, &fault, err) ||
               fl_context(err, "line %zu", fl_line_at(json, fault))) &&
              tk_read_normalizer(keep(tokenizer, &file, "normalizer"), &tokenizer->arena,
                                 &tokenizer->normalizers, err) &&
              tk_read_cutters(keep(tokenizer, &file, "pre_tokenizer"), &tokenizer->cutters, err) &&
              tk_read_model(tk_get(&file, "model"), &tokenizer->model, err) &&
              read_post_processor(tokenizer, tk_get(&file, "post_processor"), err);
    if (ok)
        read_added(tokenizer, tk_list(&file, "added_tokens"));
    else
        err->status = FL_BAD_INPUT;
    fl_arena_free(&arena);
    fl_pages_free(pages, room);
    return ok;
}
