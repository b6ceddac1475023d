/* Reads the `model` of a tokenizer.json. */
#include "base/number.h"
#include "tokenize/load/settings.h"
#include "tokenize/models/model.h"
#include "tokenize/tokenizer.h"

static bool read_vocabulary(const fl_value *vocab, bool has_exact_scores, tk_model *model,
                            fl_error *err)
{
    tk_model_reserve(model, vocab->len);
    for (uint32_t i = 0; i < vocab->len; i++) {
        const fl_value *pair = vocab->kind == FL_LIST ? &vocab->items[i] : NULL;
        uint32_t id = pair ? i : tk_as_number(&vocab->members[i].value, FL_NO_TOKEN);
        if (id >= TK_MOST_IDS ||
            (pair && (pair->kind != FL_LIST || pair->len != 2 || !fl_is_number(&pair->items[1]))))
            return fl_fail(err, FL_BAD_INPUT,
                           "entry %" PRIu32
                           " of the vocabulary is malformed, or its id is past the limit of %s",
                           i, fl_grouped(TK_MOST_IDS).text);
        tk_model_add(model, pair ? tk_as_string(pair->items) : vocab->members[i].key, id, false);
        /* The last bit decides between cuts of equal score, such as those of a row of dashes. */
        double score = pair ? fl_value_real(&pair->items[1]) : 0;
        if (pair)
            FL_PUSH(model->scores, has_exact_scores ? score : fl_double_as_serde_reads(score));
    }
    return true;
}

static bool read_merges(fl_value merges, tk_model *model, fl_error *err)
{
    fl_buf scratch = {0};
    bool ok = true;
    tk_merges_reserve(&model->merges, merges.len);
    for (uint32_t i = 0; ok && i < merges.len; i++) {
        const fl_value *merge = &merges.items[i];
        fl_str left = FL_STR(""), right = tk_as_string(merge);
        if (merge->kind == FL_LIST && merge->len == 2) {
            left = tk_as_string(&merge->items[0]);
            right = tk_as_string(&merge->items[1]);
        } else {
            fl_str_next(&right, ' ', &left);
        }
        ok = tk_add_merge(model, left, right, i, &scratch) ||
             fl_fail(err, FL_BAD_INPUT,
                     "merge %" PRIu32
                     ", of `%.*s` and `%.*s`, needs a token that the vocabulary lacks",
                     i, FL_STR_ARG(left), FL_STR_ARG(right));
    }
    fl_buf_free(&scratch);
    return ok;
}

fl_str tk_model_type(const fl_value *json)
{
    /* Old files leave the type out. */
    return tk_string(json, "type").len
               ? tk_string(json, "type")
               : fl_cstr(tk_get(json, "vocab")->kind == FL_LIST      ? "Unigram"
                         : tk_get(json, "merges")                    ? "BPE"
                         : tk_get(json, "continuing_subword_prefix") ? "WordPiece"
                                                                     : "WordLevel");
}

bool tk_read_model(const fl_value *json, bool has_exact_scores, tk_model *out, fl_error *err)
{
    const fl_value *vocab = tk_get(json, "vocab"), *dropout = tk_get(json, "dropout");
    if (!read_vocabulary(vocab, has_exact_scores, out, err))
        return false;
    fl_str type = tk_model_type(json);
    out->unknown_id = tk_string(json, "unk_token").len
                          ? tk_model_id(out, tk_string(json, "unk_token"))
                          : tk_number(json, "unk_id", FL_NO_TOKEN);
    out->unknown_id = out->unknown_id < out->spellings.count ? out->unknown_id : FL_NO_TOKEN;
    out->prefix =
        fl_arena_str(&out->vocabulary.arena, tk_string(json, "continuing_subword_prefix"));
    out->suffix = fl_arena_str(&out->vocabulary.arena, tk_string(json, "end_of_word_suffix"));
    out->longest_word = tk_number(json, "max_input_chars_per_word", 100);
    out->byte_fallback = tk_flag(json, "byte_fallback", false);
    out->fuses_unknown = tk_flag(json, "fuse_unk", false);
    out->ignores_merges = tk_flag(json, "ignore_merges", false);
    if (dropout && fl_is_number(dropout) && fl_value_real(dropout) > 0)
        return tk_fail_unknown("BPE setting", FL_STR("dropout"), err);
    if (fl_str_is(type, "BPE")) {
        tk_make_bpe(out);
        return read_merges(tk_list(json, "merges"), out, err);
    }
    if (fl_str_is(type, "WordPiece")) {
        tk_make_wordpiece(out);
    } else if (fl_str_is(type, "Unigram") && vocab->kind == FL_LIST) {
        tk_make_unigram(out);
    } else if (fl_str_is(type, "WordLevel")) {
        tk_make_word_level(out);
    } else {
        return tk_fail_unknown("model", type, err);
    }
    return true;
}
