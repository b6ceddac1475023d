/* The models, which turn one word into tokens. */
#ifndef FL_TOKENIZE_MODELS_MODEL_H
#define FL_TOKENIZE_MODELS_MODEL_H

#include "base/alloc.h"
#include "base/error.h"
#include "tokenize/models/merges.h"
#include "tokenize/models/trie.h"
#include "tokenize/models/vocabulary.h"
#include "value/value.h"

/* Ids must fit a cached word's 24 bits. */
#define TK_MOST_IDS (((uint32_t)1 << 24) - 1)

typedef struct {
    uint32_t id;
    uint32_t start, end; /* bytes of the word */
    bool spelt;          /* its text is those bytes, not the vocabulary's */
} tk_part;

/* A thread's memory for a model. Zero is empty. */
typedef struct {
    FL_VEC(tk_part) parts;
    fl_buf nodes, queue, spelling;
    /* SentencePiece sums scores in floats along the whole text, so what came before a word can
     * decide between cuts that are nearly as good. */
    float score; /* of the text so far */
    float reach; /* the last word has the same cut after any score that is nearer to 0 than this */
} tk_scratch;

typedef struct tk_model tk_model;

struct tk_model {
    /* Appends to the empty `scratch->parts`. False if the word needs an unknown token and the
     * model has none. */
    bool (*run)(const tk_model *self, fl_str word, tk_scratch *scratch);
    const char *name;
    tk_vocabulary vocabulary;
    FL_VEC(fl_str) spellings; /* by id */
    FL_VEC(double) scores;    /* by id */
    double *scores_by_value;  /* the same by a cell's value, so that no token has -infinity */
    tk_trie trie;             /* of WordPiece and Unigram */
    uint32_t after_prefix;    /* WordPiece's node for the later pieces of a word */
    tk_merges merges;
    uint32_t unknown_id;
    uint32_t byte_ids[256];        /* of <0x00> and so on, with byte fallback */
    uint32_t character_ids[0x200]; /* BPE's first symbols, for the commonest */
    fl_str prefix, suffix;
    size_t longest_word;                 /* WordPiece's limit, in characters */
    double unknown_score, largest_score; /* the second is of any token, and without its sign */
    bool byte_fallback, fuses_unknown, ignores_merges;
    bool sums_in_floats;
    bool cuts_before_marks; /* no token has U+2581 after another character */
};

static inline uint32_t tk_model_id(const tk_model *model, fl_str token)
{
    return tk_vocabulary_id(&model->vocabulary, token);
}

/* Makes adding that many tokens quicker. */
void tk_model_reserve(tk_model *model, size_t count);
/* The id is below TK_MOST_IDS. An `added` token gets its spelling, but the model never gives it. */
void tk_model_add(tk_model *model, fl_str token, uint32_t id, bool added);
/* Each of these follows the last token. */
void tk_find_byte_tokens(tk_model *model);
void tk_make_word_level(tk_model *model);
void tk_make_wordpiece(tk_model *model);
void tk_make_unigram(tk_model *model);
void tk_make_bpe(tk_model *model);
/* False if one of the three is not a token. Merges of equal rank apply from the left. */
bool tk_add_merge(tk_model *model, fl_str left, fl_str right, uint32_t rank, fl_buf *scratch);
/* Appends the byte tokens of `bytes`; false if one is missing. With `shares`, each has the whole
 * span, else a byte of it. */
bool tk_fall_back(const tk_model *model, fl_str bytes, uint32_t start, bool shares,
                  tk_scratch *scratch);

/* Of the `model` of a tokenizer.json, which has a `vocab`. Unless its scores are exact, they are
 * rounded as `tokenizers` reads them. */
fl_str tk_model_type(const fl_value *json);
FL_MUST_USE bool tk_read_model(const fl_value *json, bool has_exact_scores, tk_model *out,
                               fl_error *err);
void tk_model_free(tk_model *model);

#endif
