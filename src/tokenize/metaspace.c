/* The links that write spaces as a mark, and cut before marks. */
#include "base/scan.h"
#include "base/utf8.h"
#include "tokenize/load/settings.h"
#include "tokenize/tokenizer_internal.h"

static void split_before_marks(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    tk_batch batch;
    for (tk_batch_start(&batch, piece); tk_batch_next(&batch);) {
        tk_split_before_marks(&batch, self->mark, self->mark_rule);
        tk_pass_batch(self, encoder, &batch);
    }
}

tk_cutter tk_sentencepiece_cutter(tk_mark_rule rule)
{
    return (tk_cutter){.run = split_before_marks, .mark = FL_STR(TK_SPACE_MARK), .mark_rule = rule};
}

enum { ALWAYS, FIRST, NEVER };

static inline void add_mark(const tk_cutter *self, tk_text *out, uint32_t origin)
{
    /* The usual one is worth code of its own. */
    if (self->mark.len == strlen(TK_SPACE_MARK))
        tk_add(out, (fl_str){self->mark.ptr, strlen(TK_SPACE_MARK)}, origin);
    else
        tk_add(out, self->mark, origin);
}

/* Puts the mark in place of each space, and before the piece. */
static void mark_spaces(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    tk_text *out = tk_rewriting(self, encoder);
    if (piece.ptr[0] != ' ' && !fl_str_starts(tk_str(piece), self->mark) &&
        (self->behaviour == ALWAYS || (self->behaviour == FIRST && piece.origins[0] == 0)))
        tk_add(out, self->mark, piece.origins[0]);
    for (const char *end = piece.ptr + piece.len, *space;
         (space = fl_scan_for(piece.ptr, end, ' ', ' ', ' ')) < end;) {
        size_t at = (size_t)(space - piece.ptr);
        tk_copy(out, tk_slice(piece, 0, at));
        add_mark(self, out, piece.origins[at]);
        piece = tk_slice(piece, at + 1, piece.len);
    }
    tk_copy(out, piece);
    tk_pass_on(self, encoder, tk_view(out));
}

/* The same for words without spaces, which the next link will cut apart again at their marks. */
static void mark_words(const tk_cutter *self, fl_text_encoder *encoder, const tk_batch *batch)
{
    tk_text *out = tk_rewriting(self, encoder);
    for (size_t i = 0; i < batch->count; i++) {
        tk_piece word = tk_batch_word(batch, i);
        if (word.ptr[0] != self->mark.ptr[0] || !fl_str_starts(tk_str(word), self->mark))
            add_mark(self, out, word.origins[0]);
        tk_copy(out, word);
    }
    tk_pass_on(self, encoder, tk_view(out));
}

tk_cutter tk_prefix_space_cutter(void)
{
    return (tk_cutter){.run = mark_spaces, .mark = FL_STR(" "), .behaviour = ALWAYS};
}

bool tk_read_metaspace(const fl_value *json, tk_cutters *out, fl_error *err)
{
    fl_str scheme = tk_string(json, "prepend_scheme"), mark = tk_string(json, "replacement");
    size_t behaviour = !tk_flag(json, "add_prefix_space", true) ? NEVER
                       : scheme.len ? fl_str_word_index("always first never", scheme)
                                    : ALWAYS;
    if (behaviour == FL_NONE || mark.len == 0)
        return tk_fail_unknown("Metaspace setting", scheme, err);
    bool splits = tk_flag(json, "split", true),
         follows_words =
             out->count > 0 && out->items[out->count - 1].splitter == tk_split_at_spaces;
    tk_cutter marks = {.run = mark_spaces, .mark = mark, .behaviour = (unsigned)behaviour};
    if (follows_words && splits && behaviour == ALWAYS && fl_utf8_length(mark) == 1)
        marks.run_batch = mark_words;
    FL_PUSH(*out, marks);
    if (splits)
        FL_PUSH(*out, (tk_cutter){.run = split_before_marks, .mark = mark});
    return true;
}
