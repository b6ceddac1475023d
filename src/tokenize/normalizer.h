/* Normalizers rewrite text, and keep each character's origin as `tokenizers` does. */
#ifndef FL_TOKENIZE_NORMALIZER_H
#define FL_TOKENIZE_NORMALIZER_H

#include "base/alloc.h"
#include "tokenize/pattern.h"
#include "tokenize/text.h"
#include "value/value.h"

typedef struct tk_normalizer tk_normalizer;

/* What becomes of the ASCII characters from the space to the tilde. */
typedef enum { TK_EACH_ITS_OWN, TK_ALL_KEPT, TK_ALL_LOWERED } tk_printables;

struct tk_normalizer {
    /* Appends to `out`. False if it would change nothing, and wrote nothing. */
    bool (*run)(const tk_normalizer *self, tk_piece in, tk_text *out);
    unsigned flags;
    /* For one that takes each character alone: what it becomes, and how many that is. */
    size_t (*map)(uint32_t code, unsigned flags, uint32_t out[4]);
    unsigned char ascii[128]; /* the same for ASCII, or TK_ASK if that is not one byte */
    tk_printables printables;
    tk_pattern pattern;
    fl_str content;
};

enum { TK_ASK = 0x80 };

typedef FL_VEC(tk_normalizer) tk_normalizers;

/* Appends what a tokenizer.json describes, which may be NULL or null. Borrows from it. */
FL_MUST_USE bool tk_read_normalizer(const fl_value *json, fl_arena *arena, tk_normalizers *out,
                                    fl_error *err);
/* What a text needs before a Japanese analyser can take it. */
tk_normalizer tk_japanese_normalizer(void);
/* The result is `in`, or is in one of the two buffers. */
tk_piece tk_normalize(const tk_normalizers *normalizers, tk_piece in, tk_text buffers[2]);

enum { TK_COMPOSE = 1, TK_COMPATIBLE = 2 };
/* NFD, NFC, NFKD or NFKC, by those flags. */
bool tk_run_unicode_form(const tk_normalizer *self, tk_piece in, tk_text *out);

/* SentencePiece's compiled rules, as `tokenizers` applies them. */
FL_MUST_USE bool tk_precompiled(fl_str rules, tk_normalizer *out, fl_error *err);
enum { TK_SQUEEZE_SPACES = 1, TK_LEADING_SPACE = 2 };
/* The same, which may be empty, as SentencePiece applies them; spaces become U+2581. */
FL_MUST_USE bool tk_sentencepiece_normalizer(fl_str rules, unsigned flags, tk_normalizer *out,
                                             fl_error *err);

#endif
