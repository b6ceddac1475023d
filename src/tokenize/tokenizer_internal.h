/* What a tokenizer and an encoder are made of. */
#ifndef FL_TOKENIZE_TOKENIZER_INTERNAL_H
#define FL_TOKENIZE_TOKENIZER_INTERNAL_H

#include <stdatomic.h>

#include "io/child.h"
#include "tokenize/added.h"
#include "tokenize/models/byte_merges.h"
#include "tokenize/models/model.h"
#include "tokenize/models/word_cache.h"
#include "tokenize/normalizer.h"
#include "tokenize/pretokenizer.h"

/* A place in the post-processor's template: a special token, or with FL_NO_TOKEN a text. */
typedef struct {
    uint32_t id, type_id;
    int32_t sequence;
} tk_place;

typedef FL_VEC(tk_place) tk_layout;

typedef struct {
    const char *name, *command;
    size_t longest; /* bytes of one input */
    char separator; /* after the surface */
} tk_analyser;

/* NULL for "none" or NULL. */
const tk_analyser *tk_analyser_named(const char *name);

struct fl_tokenizer {
    atomic_uint references;
    fl_tokenizer_facts facts;
    tk_added raw_added, normalized_added;
    tk_vocabulary added_ids; /* the added tokens as they are written */
    tk_normalizers normalizers;
    tk_cutters cutters;
    bool spells_bytes; /* the model sees each byte of a word as a character */
    tk_model model;
    tk_byte_merges *byte_merges; /* the same model for words in bulk, or NULL */
    bool asks_for_classes;       /* in a pattern that Oniguruma runs */
    tk_layout layouts[2];        /* of one text, and of a pair */
    bool trims_offsets, keeps_first_space, zeroes_types;
    bool cuts_start;     /* truncation_side is left */
    bool prefixes_words; /* the first of `cutters` adds a space, and is only for lists of words */
    const tk_analyser *analyser;
    const char *analyser_command;
    tk_word_cache cache; /* the one part that changes */
    fl_arena arena;
};

struct fl_text_encoder {
    fl_tokenizer *tokenizer;
    tk_text original, normalized[2];
    tk_text *rewritten; /* by place in the chain of cutters */
    tk_scratch scratch;
    tk_cache_user cache;
    fl_buf spelt_word;
    tk_merging *merging;
    fl_tokens waiting; /* `out`, when only ids are wanted */
    bool has_doubt;
    fl_arena spellings;
    fl_encoding_trace *trace;

    fl_child *child;
    fl_buf request, answer;

    /* Of the text at hand. */
    fl_tokens *out;
    fl_ids *ids; /* if set, the tokens in `out` follow these, and have no true offsets */
    int32_t word, word_step;
    bool failed;
    fl_error *err;
};

static inline fl_token tk_token(uint32_t id, tk_piece piece, int32_t word)
{
    return (fl_token){id, piece.origins[0], (piece.origins + piece.len)[-1] + 1, .word = word};
}

/* Empties the link's own buffer, for the text that it passes on. */
static inline tk_text *tk_rewriting(const tk_cutter *self, fl_text_encoder *encoder)
{
    encoder->rewritten[self->place].len = 0;
    return &encoder->rewritten[self->place];
}

/* Moves the ids of `out` to `ids`. */
void tk_drain_tokens(fl_text_encoder *encoder);
/* A copy that lasts until fl_text_encoder_reset. */
const fl_str *tk_keep_spelling(fl_text_encoder *encoder, fl_str text);

#endif
