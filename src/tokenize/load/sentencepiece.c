/* Builds a SentencePiece model that has no class, to run as `sentencepiece` runs it. */
#include <math.h>

#include "base/utf8.h"
#include "tokenize/load/piece_file.h"
#include "tokenize/tokenizer_internal.h"

/* Only normal pieces are for the model to choose; the others get no score. */
static void add_piece(fl_tokenizer *tokenizer, tk_scored_piece piece)
{
    tk_model *model = &tokenizer->model;
    fl_str text = piece.text;
    uint64_t kind = piece.kind;
    uint32_t id = (uint32_t)model->scores.count;
    FL_PUSH(model->scores, kind == TK_NORMAL_PIECE ? piece.score : NAN);
    tk_model_add(model, text, id, kind != TK_NORMAL_PIECE && kind != TK_BYTE_PIECE);
    if (kind != TK_NORMAL_PIECE)
        tk_vocabulary_put(&tokenizer->added_ids, text, id);
    if (kind == TK_USER_PIECE)
        tk_added_put(&tokenizer->normalized_added, (tk_added_token){text, .id = id},
                     &tokenizer->arena);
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

bool tk_build_sentencepiece(tk_description *self, fl_tokenizer *tokenizer, fl_error *err)
{
    tk_model *model = &tokenizer->model;
    tk_piece_file file;
    if (!tk_read_piece_file(self, &file, err))
        return false;
    model->unknown_id = file.unknown_id;
    tk_model_reserve(model, file.count);
    for (size_t i = 0; i < file.count; i++)
        add_piece(tokenizer, file.pieces[i]);
    if (file.type != TK_UNIGRAM_PIECES && file.type != TK_BPE_PIECES &&
        file.type != TK_CHARACTER_PIECES)
        return tk_fail_unknown("SentencePiece model type", FL_STR("word"), err);
    if (!file.marks_starts)
        return tk_fail_unknown("SentencePiece setting",
                               FL_STR("treat_whitespace_as_suffix or escape_whitespaces=false"),
                               err);
    tk_normalizer normalizer;
    unsigned flags =
        (file.adds_space ? TK_LEADING_SPACE : 0U) | (file.squeezes_spaces ? TK_SQUEEZE_SPACES : 0U);
    if (!tk_sentencepiece_normalizer(fl_arena_str(&tokenizer->arena, file.rules), flags,
                                     &normalizer, err))
        return false;
    FL_PUSH(tokenizer->normalizers, normalizer);
    model->byte_fallback = file.byte_fallback;
    model->fuses_unknown = true;
    if (file.type != TK_UNIGRAM_PIECES) {
        /* A model of characters is BPE without merges. */
        tk_make_bpe(model);
        if (file.type == TK_BPE_PIECES)
            derive_merges(model);
        else
            model->name = "Character";
        return true;
    }
    tk_make_unigram(model);
    model->sums_in_floats = true;
    model->unknown_score = (float)model->unknown_score;
    if (file.splits_at_spaces)
        FL_PUSH(tokenizer->cutters,
                tk_sentencepiece_cutter(can_cut_at_seams(model) ? TK_AT_MARKS_AND_SEAMS
                                                                : TK_AT_EACH_MARK));
    return true;
}
