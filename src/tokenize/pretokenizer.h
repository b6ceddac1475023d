/* Pre-tokenizers cut text into words. They form a chain: each hands its pieces to the next, and
 * the last link hands them to the model. */
#ifndef FL_TOKENIZE_PRETOKENIZER_H
#define FL_TOKENIZE_PRETOKENIZER_H

#include "tokenize/encoder.h"
#include "tokenize/pattern.h"
#include "tokenize/splitters.h"
#include "value/value.h"

typedef struct tk_cutter tk_cutter;

struct tk_cutter {
    /* `piece` is not empty. */
    void (*run)(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece);
    /* Optional: the same for many pieces at once. */
    void (*run_batch)(const tk_cutter *self, fl_text_encoder *encoder, const tk_batch *batch);
    void (*splitter)(tk_batch *batch);
    tk_pattern pattern;
    unsigned behaviour;
    bool inverts;
    fl_str mark; /* Metaspace's replacement */
    tk_mark_rule mark_rule;
    size_t length; /* FixedLength's */
    size_t place;  /* in the chain */
};

typedef FL_VEC(tk_cutter) tk_cutters;

static inline void tk_pass_on(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    if (piece.len > 0)
        self[1].run(self + 1, encoder, piece);
}

void tk_pass_batch(const tk_cutter *self, fl_text_encoder *encoder, const tk_batch *batch);

/* Appends what a tokenizer.json describes, which may be NULL or null. Borrows from it. */
FL_MUST_USE bool tk_read_cutters(const fl_value *json, tk_cutters *out, fl_error *err);
FL_MUST_USE bool tk_read_metaspace(const fl_value *json, tk_cutters *out, fl_error *err);
/* Puts a space before a piece that has none. */
tk_cutter tk_prefix_space_cutter(void);
/* Cuts before each word of a SentencePiece text. With seams, it must be the last link. */
tk_cutter tk_sentencepiece_cutter(tk_mark_rule rule);

/* Links that are defined elsewhere. */
void tk_cut_by_script(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece);
void tk_cut_morphemes(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece);
/* Spells each byte as a character. As the last link it is left to the model's cache. */
void tk_spell_bytes(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece);
void tk_take_word(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece);
void tk_take_batch(const tk_cutter *self, fl_text_encoder *encoder, const tk_batch *batch);

#endif
