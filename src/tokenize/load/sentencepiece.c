/* Reads a SentencePiece .model, which is a protocol buffer. */
#include <endian.h>
#include <math.h>

#include "base/utf8.h"
#include "tokenize/load/settings.h"
#include "tokenize/parts.h"

enum { NORMAL = 1, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE };
enum { UNIGRAM = 1, BPE };

typedef struct {
    uint64_t number, value;
    fl_str bytes;
} field;

/* False at the end, and at damage, which leaves bytes in `*rest`. */
static bool take_field(fl_str *rest, field *out)
{
    fl_str after = *rest;
    uint64_t tag, len = 0;
    *out = (field){0};
    if (!fl_str_take_varint(&after, &tag))
        return false;
    unsigned wire = tag & 7;
    if (wire == 0   ? !fl_str_take_varint(&after, &out->value)
        : wire == 2 ? !fl_str_take_varint(&after, &len)
                    : wire != 1 && wire != 5)
        return false;
    len = wire == 1 ? 8 : wire == 5 ? 4 : len;
    if (len > after.len)
        return false;
    out->number = tag >> 3;
    out->bytes = (fl_str){after.ptr, len};
    *rest = fl_str_from(after, len);
    return true;
}

static field find_field(fl_str message, uint64_t number, uint64_t fallback)
{
    field found = {.value = fallback, .bytes = FL_STR("")};
    for (field next; take_field(&message, &next);)
        found = next.number == number ? next : found;
    return found;
}

static size_t count_fields(fl_str message)
{
    size_t count = 0;
    for (field next; take_field(&message, &next);)
        count++;
    return count;
}

/* Only normal pieces are for the model to choose; the others get no score. */
static bool add_piece(fl_tokenizer *tokenizer, fl_str piece)
{
    tk_model *model = &tokenizer->model;
    fl_str text = FL_STR(""), score = FL_STR("");
    uint64_t kind = NORMAL;
    for (field next; take_field(&piece, &next);) {
        text = next.number == 1 ? next.bytes : text;
        score = next.number == 2 ? next.bytes : score;
        kind = next.number == 3 ? next.value : kind;
    }
    uint32_t id = (uint32_t)model->scores.count, bits = 0;
    float real;
    if (!fl_utf8_valid(text) || id >= TK_MOST_IDS)
        return false;
    memcpy(&bits, score.ptr, FL_MIN(score.len, sizeof bits));
    memcpy(&real, &(uint32_t){le32toh(bits)}, sizeof real);
    FL_PUSH(model->scores, kind == NORMAL ? real : NAN);
    tk_model_add(model, text, id, kind != NORMAL && kind != BYTE);
    if (kind != NORMAL)
        tk_vocabulary_put(&tokenizer->added_ids, text, id);
    model->unknown_id = kind == UNKNOWN ? id : model->unknown_id;
    if (kind == USER_DEFINED)
        tk_added_put(&tokenizer->normalized_added, (tk_added_token){text, .id = id},
                     &tokenizer->arena);
    return true;
}

/* Any two pieces that make a third merge, and a higher score comes first. */
static void derive_merges(tk_model *model)
{
    fl_buf scratch = {0};
    for (uint32_t id = 0; id < model->scores.count; id++) {
        fl_str piece = model->spellings.items[id];
        float cost = 0 - (float)model->scores.items[id];
        uint32_t bits;
        memcpy(&bits, &cost, sizeof bits);
        uint32_t rank = bits >> 31 ? ~bits : bits | 0x80000000U;
        for (size_t cut = 1; !isnan(cost) && cut < piece.len; cut++)
            if (!fl_utf8_continues(piece.ptr[cut]))
                tk_add_merge(model, (fl_str){piece.ptr, cut}, fl_str_from(piece, cut), rank,
                             &scratch);
    }
    fl_buf_free(&scratch);
}

/* Whether every path passes through each seam, with no unknown token across it. The score runs on
 * from part to part, so the tokens stay the same; but the cache then needs one `word` for `word,`
 * and `(word)`, and the model runs a third as often. */
static bool can_cut_at_seams(const tk_model *model)
{
    for (size_t id = 0; id < model->scores.count; id++) {
        fl_str piece = model->spellings.items[id];
        for (size_t i = 1; isfinite(model->scores.items[id]) && i < piece.len; i++)
            if (tk_is_seam(piece.ptr[i - 1], piece.ptr[i]))
                return false;
    }
    for (int code = 'A'; code <= 'z'; code++) {
        char c = (char)code;
        uint32_t id;
        if (fl_is_letter(c) && !tk_trie_longest(&model->trie, TK_ROOT, (fl_str){&c, 1}, &id))
            return false;
    }
    return true;
}

bool tk_read_sentencepiece(fl_tokenizer *tokenizer, fl_str bytes, fl_error *err)
{
    tk_model *model = &tokenizer->model;
    fl_str trainer = find_field(bytes, 2, 0).bytes, spec = find_field(bytes, 3, 0).bytes;
    bool whole = true;
    model->unknown_id = FL_NO_TOKEN;
    tk_model_reserve(model, count_fields(bytes));
    for (field next; whole && take_field(&bytes, &next);)
        whole = next.number != 1 || add_piece(tokenizer, next.bytes);
    if (!whole || bytes.len > 0 || trainer.len == 0 || model->unknown_id == FL_NO_TOKEN)
        return fl_fail(err, FL_BAD_INPUT, "this is not a whole SentencePiece model");
    uint64_t type = find_field(trainer, 3, UNIGRAM).value;
    if (type != UNIGRAM && type != BPE)
        return tk_fail_unknown("SentencePiece model type", FL_STR("word or char"), err);
    if (find_field(trainer, 24, 0).value || !find_field(spec, 5, 1).value)
        return tk_fail_unknown("SentencePiece setting",
                               FL_STR("treat_whitespace_as_suffix or escape_whitespaces=false"),
                               err);
    tk_normalizer normalizer;
    unsigned flags = (find_field(spec, 3, 1).value ? TK_LEADING_SPACE : 0U) |
                     (find_field(spec, 4, 1).value ? TK_SQUEEZE_SPACES : 0U);
    if (!tk_sentencepiece_normalizer(fl_arena_str(&tokenizer->arena, find_field(spec, 2, 0).bytes),
                                     flags, &normalizer, err))
        return false;
    FL_PUSH(tokenizer->normalizers, normalizer);
    model->byte_fallback = find_field(trainer, 35, 0).value;
    model->fuses_unknown = true;
    if (type == BPE) {
        tk_make_bpe(model);
        derive_merges(model);
        return true;
    }
    tk_make_unigram(model);
    model->sums_in_floats = true;
    model->unknown_score = (float)model->unknown_score;
    /* By split_by_whitespace, and without allow_whitespace_only_pieces, no piece crosses a mark. */
    if (find_field(trainer, 22, 1).value && !find_field(trainer, 26, 0).value)
        FL_PUSH(tokenizer->cutters,
                tk_sentencepiece_cutter(can_cut_at_seams(model) ? TK_AT_MARKS_AND_SEAMS
                                                                : TK_AT_EACH_MARK));
    return true;
}
