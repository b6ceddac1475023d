/* Describes a SentencePiece model as the vocabulary of a class. */
#include "tokenize/load/piece_file.h"

typedef FL_VEC(fl_value) value_list;

static void add_scored(tk_description *self, value_list *out, fl_str text, double score)
{
    const fl_value pair[] = {fl_text(text), fl_double(score)};
    FL_ARENA_PUSH(&self->values, *out, fl_list(fl_arena_copy(&self->values, pair, sizeof pair), 2));
}

static fl_value describe_unigram(tk_description *self, const tk_piece_file *file)
{
    /* The score that transformers gives CamemBERT's filler for the unknown piece. */
    enum { FILLER_SCORE = -100 };
    const tk_class *class = self->class;
    value_list vocab = {0};
    size_t unknown_id = file->unknown_id;
    for (fl_str rest = fl_cstr(class->leading), word;
         class->leading && fl_str_next(&rest, ' ', &word);) {
        size_t which = fl_str_word_index(TK_SHORT_NAMES, word);
        unknown_id = which == TK_UNK ? vocab.count : unknown_id;
        add_scored(self, &vocab, which == FL_NONE ? word : tk_named(self, which),
                   fl_str_starts(word, FL_STR("<unk>")) ? FILLER_SCORE : 0);
    }
    for (size_t i = class->replaced; i < file->count; i++)
        add_scored(self, &vocab, file->pieces[i].text, file->pieces[i].score);
    if (class->leading)
        add_scored(self, &vocab, tk_named(self, TK_MASK), 0);
    for (size_t i = tk_sentinel_count(self); i-- > 0;)
        add_scored(self, &vocab, tk_sentinel(self, i), 0);
    fl_value model =
        tk_part_of(self, "{'type':'Unigram','unk_id':%zu,'byte_fallback':false}", unknown_id);
    tk_set(self, &model, "vocab", fl_list(vocab.items, vocab.count));
    return model;
}

static fl_value describe_bpe(tk_description *self, const tk_piece_file *file)
{
    fl_member *vocab = FL_ARENA_ARRAY(&self->values, fl_member, file->count);
    for (size_t i = 0; i < file->count; i++)
        vocab[i] = (fl_member){file->pieces[i].text, fl_uint(i), NULL};
    fl_value model = tk_part_of(self, "{'type':'BPE'}");
    tk_set(self, &model, "vocab", fl_map(vocab, file->count));
    self->lacks_merges = true;
    return model;
}

/* BPE could not always merge its way to a user's piece, so there those are added tokens too. */
static void list_control_pieces(tk_description *self, const tk_piece_file *file, bool is_bpe)
{
    value_list tokens = {0};
    const fl_value special = tk_part_of(self, "{'special':true}"),
                   plain = tk_part_of(self, "{'normalized':false}");
    for (const tk_scored_piece *piece = file->pieces; piece < file->pieces + file->count; piece++) {
        bool is_control = piece->kind == TK_CONTROL_PIECE;
        if (is_control || (piece->kind == TK_USER_PIECE && is_bpe))
            FL_ARENA_PUSH(&self->arena, tokens,
                          fl_map_with(is_control ? &special : &plain, FL_STR("content"),
                                      fl_text(piece->text), &self->arena));
    }
    self->control_pieces = fl_list(tokens.items, tokens.count);
}

bool tk_convert_pieces(tk_description *self, fl_error *err)
{
    tk_piece_file file;
    if (!tk_read_piece_file(self, &file, err))
        return false;
    bool is_bpe = strcmp(self->class->model, "BPE") == 0;
    tk_set(self, &self->json, "model",
           is_bpe ? describe_bpe(self, &file) : describe_unigram(self, &file));
    list_control_pieces(self, &file, is_bpe);
    if (file.rules.len > 0) {
        fl_value step = tk_part_of(self, "{'type':'Precompiled'}"), rules = fl_text(file.rules);
        rules.kind = FL_BYTES;
        tk_set(self, &step, "precompiled_charsmap", rules);
        tk_set(self, &self->json, "normalizer", step);
    }
    return true;
}
