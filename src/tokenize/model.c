#include "tokenize/model.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "tokenize/settings.h"
#include "tokenize/tokenizer.h"

void tk_model_reserve(tk_model *model, size_t count)
{
    tk_vocabulary_reserve(&model->vocabulary, count);
    FL_RESERVE(model->spellings, count);
}

void tk_model_add(tk_model *model, fl_str token, uint32_t id, bool added)
{
    token = added ? fl_arena_str(&model->vocabulary.arena, token)
                  : tk_vocabulary_put(&model->vocabulary, token, id);
    while (model->spellings.count <= id)
        FL_PUSH(model->spellings, FL_STR(""));
    model->spellings.items[id] = token;
}

bool tk_fall_back(const tk_model *model, fl_str bytes, uint32_t start, bool shares,
                  tk_scratch *scratch)
{
    for (size_t i = 0; i < bytes.len; i++)
        if (!model->byte_fallback || model->byte_ids[(unsigned char)bytes.ptr[i]] == FL_NO_TOKEN)
            return false;
    for (uint32_t i = 0; i < bytes.len; i++)
        FL_PUSH(scratch->parts,
                (tk_part){model->byte_ids[(unsigned char)bytes.ptr[i]], start + (shares ? 0 : i),
                          start + (shares ? (uint32_t)bytes.len : i + 1), false});
    return true;
}

static bool read_vocabulary(const fl_value *vocab, tk_model *model, fl_error *err)
{
    if (!vocab || vocab->kind < FL_LIST)
        return fl_fail(err, FL_BAD_INPUT, "this is not a tokenizer.json: it has no `model.vocab`");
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
        if (pair)
            /* The last bit decides between cuts of equal score, such as those of a row of dashes.
             */
            FL_PUSH(model->scores, fl_double_as_serde_reads(fl_value_real(&pair->items[1])));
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
             fl_fail(err, FL_BAD_INPUT, "merge %" PRIu32 " names a token that the vocabulary lacks",
                     i);
    }
    fl_buf_free(&scratch);
    return ok;
}

bool tk_read_model(const fl_value *json, tk_model *out, fl_error *err)
{
    const fl_value *vocab = tk_get(json, "vocab"), *dropout = tk_get(json, "dropout");
    if (!read_vocabulary(vocab, out, err))
        return false;
    /* Old files leave the type out. */
    fl_str type = tk_string(json, "type");
    type = type.len ? type
                    : fl_cstr(vocab->kind == FL_LIST                      ? "Unigram"
                              : tk_get(json, "merges")                    ? "BPE"
                              : tk_get(json, "continuing_subword_prefix") ? "WordPiece"
                                                                          : "WordLevel");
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

void tk_find_byte_tokens(tk_model *model)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        char token[8];
        snprintf(token, sizeof token, "<0x%02X>", byte);
        model->byte_ids[byte] = tk_model_id(model, fl_cstr(token));
    }
}

void tk_model_free(tk_model *model)
{
    tk_vocabulary_free(&model->vocabulary);
    free(model->spellings.items);
    free(model->scores.items);
    free(model->scores_by_value);
    tk_trie_free(&model->trie);
    tk_merges_free(&model->merges);
}
