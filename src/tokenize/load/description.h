/* Whatever files a tokenizer comes in, they are described as one tokenizer.json in memory, as
 * `transformers` 5 would convert them. That description is both built and saved. The exception is
 * a SentencePiece model without a class, which runs as `sentencepiece` runs it. */
#ifndef FL_TOKENIZE_LOAD_DESCRIPTION_H
#define FL_TOKENIZE_LOAD_DESCRIPTION_H

#include "io/file.h"
#include "io/sha256.h"
#include "tokenize/load/settings.h"
#include "tokenize/models/model.h"
#include "tokenize/tokenizer.h"

/* The named tokens that every tokenizer may have, in the order in which they are added. */
enum { TK_BOS, TK_EOS, TK_UNK, TK_SEP, TK_PAD, TK_CLS, TK_MASK, TK_STANDARD_NAMES };
extern const char *const tk_token_names[TK_STANDARD_NAMES];
#define TK_SHORT_NAMES "bos eos unk sep pad cls mask"

/* Our own setting, by which a saved folder keeps TK_PREFIXES_WORDS. */
#define TK_WORDS_SETTING "add_prefix_space_to_words"

typedef struct tk_description tk_description;

enum {
    TK_PREFIXES_WORDS = 1,   /* a list of words is read as with add_prefix_space */
    TK_MASK_TAKES_SPACE = 2, /* unless the mask token has flags of its own */
    TK_RESETS_FLAGS = 4,     /* of every special token */
    TK_HAS_SENTINELS = 8,    /* T5's <extra_id_N> */
    TK_PADS_AS_FILE = 16,    /* the pad token defaults to that of tokenizer.json's padding */
};

/* A tokenizer class of `transformers`. Lists are words that spaces separate. */
typedef struct {
    const char *names; /* without "Tokenizer" */
    const char *model_types;
    const char *model; /* "BPE", "Unigram" or "WordPiece" */
    const char *file;  /* its vocabulary, where there is no tokenizer.json */
    const char *tokens[TK_STANDARD_NAMES];
    /* Sets the normalizer, the pre-tokenizer and the model's settings. */
    void (*set_steps)(tk_description *self);
    /* Sets the post-processor, once every token has its id. */
    bool (*lay_out)(tk_description *self, const fl_tokenizer *tokenizer, fl_error *err);
    unsigned traits;
    /* How a SentencePiece model's pieces become its vocabulary: `leading` replace the first
     * `replaced`, and then the mask token comes last. A word such as "pad" is that named token. */
    const char *leading;
    size_t replaced;
} tk_class;

extern const tk_class tk_generic_class;

/* An added token, with the flags of tokenizer.json. */
typedef struct {
    fl_str content;
    uint32_t id;
    bool single_word, lstrip, rstrip, normalized, special;
    bool is_bare; /* it was given as a text, without flags */
} tk_declared;

/* Start with a job and nothing else. Everything lives until tk_description_free. */
struct tk_description {
    fl_job *job;
    const char *model; /* a folder or a name; NULL for a single file */
    /* Maps, or null: tokenizer_config.json, special_tokens_map.json and added_tokens.json. */
    fl_value config, token_map, added_by_name;
    fl_str model_type, model_class; /* of config.json */
    fl_sha256 side_hash;            /* of those, and of merges.txt */
    fl_names side_files;            /* the paths of those that count as a whole */

    const tk_class *class;
    bool is_guessed;   /* the model named no class, and has a vocab.txt */
    bool is_converted; /* it has no tokenizer.json */
    const char *path;  /* of the vocabulary; NULL for the built-in */
    fl_buf bytes;
    fl_value json;
    bool has_exact_scores; /* a class hands them over, so they are not read from text */
    bool lacks_merges;     /* they follow from the vocabulary, as in a SentencePiece model */

    FL_VEC(fl_member) named; /* the standard names first; each is a text, an object or null */
    fl_value control_pieces; /* a list, for a converted SentencePiece model */
    FL_VEC(tk_declared) added;

    fl_names warnings;
    fl_arena arena;
    fl_arena values; /* for the vocabulary; it starts on `pages` */
    char *pages;
    size_t page_room;
};

static inline bool tk_runs_as_sentencepiece(const tk_description *self)
{
    return !tk_get(&self->json, "model");
}

static inline size_t tk_sentinel_count(const tk_description *self)
{
    return self->class->traits & TK_HAS_SENTINELS ? tk_number(&self->config, "extra_ids", 100) : 0;
}

static inline fl_str tk_sentinel(tk_description *self, size_t number)
{
    return fl_cstr(fl_arena_format(&self->arena, "<extra_id_%zu>", number));
}

/* config.c: the side files. `config` is as in fl_named_tokens. */
FL_MUST_USE bool tk_read_side_files(tk_description *self, const char *config, fl_error *err);
/* `*path` is NULL if the model has no such file. */
FL_MUST_USE bool tk_find_file(tk_description *self, const char *name, const char **path,
                              fl_error *err);
FL_MUST_USE bool tk_parse_object(fl_str text, fl_arena *arena, fl_value *out, fl_error *err);
/* A flag of tokenizer_config.json. As in Python, null is false. */
bool tk_setting(const tk_description *self, const char *key, bool fallback);
void tk_warn(tk_description *self, const char *format, ...) FL_PRINTF(2, 3);

/* classes.c: the class that AutoTokenizer takes where there is a tokenizer.json. */
const tk_class *tk_choose_class(const tk_description *self);
/* Where there is none, a generic class has nothing to read, so this takes any that is named. */
const tk_class *tk_class_of_own_files(const tk_description *self);
const tk_class *tk_class_named(const char *name);
/* Says which class, model type or code is not followed; NULL if all are. */
const char *tk_unknown_class(tk_description *self);
bool tk_names_jumanpp(const tk_description *self);
/* Warns once if the model is one that we knowingly read otherwise than `transformers` 5. */
void tk_warn_of_departure(tk_description *self, fl_str kept_step);

/* class_steps.c: applies the class's `set_steps`. Returns the type of a step of tokenizer.json that
 * stays although the class has none such; else empty. */
fl_str tk_set_class_steps(tk_description *self);

/* named_tokens.c: fills `named`, for the class and the vocabulary as they stand. */
void tk_name_tokens(tk_description *self);
/* What a side file gives for a standard name, which may be null; else NULL. */
const fl_value *tk_declared_token(const tk_description *self, size_t which);
/* The content of a token that is given as a text or an object; else empty. */
fl_str tk_content(const fl_value *token);

static inline fl_str tk_named(const tk_description *self, size_t which)
{
    return tk_content(&self->named.items[which].value);
}

/* files.c: reads the side files and the vocabulary, settles the class, and names the tokens. */
FL_MUST_USE bool tk_describe(tk_description *self, const char *place, fl_error *err);
/* The same, after tk_read_side_files, and for a model that may have no vocabulary. */
FL_MUST_USE bool tk_read_vocabulary(tk_description *self, bool is_optional, fl_error *err);
void tk_description_free(tk_description *self);

/* text_vocabulary.c and piece_vocabulary.c: each gives the `model` of the description. */
FL_MUST_USE bool tk_convert_lines(tk_description *self, fl_error *err);
FL_MUST_USE bool tk_convert_merges(tk_description *self, fl_error *err);
FL_MUST_USE bool tk_convert_pieces(tk_description *self, fl_error *err);

/* A part of a description, from JSON in which a single quote stands for a double one. */
fl_value tk_part_of(tk_description *self, const char *format, ...) FL_PRINTF(2, 3);

static inline void tk_set(tk_description *self, fl_value *map, const char *key, fl_value value)
{
    *map = fl_map_with(map, fl_cstr(key), value, &self->arena);
}

/* json_file.c: builds all but the post-processor and the added tokens. The tokenizer has at most
 * its first steps, and borrows nothing from the description. */
FL_MUST_USE bool tk_build_steps(tk_description *self, fl_tokenizer *tokenizer, fl_error *err);
/* sentencepiece.c: the same, where tk_runs_as_sentencepiece. */
FL_MUST_USE bool tk_build_sentencepiece(tk_description *self, fl_tokenizer *tokenizer,
                                        fl_error *err);
/* json_file.c: the post-processor. */
FL_MUST_USE bool tk_build_layouts(const tk_description *self, fl_tokenizer *tokenizer,
                                  fl_error *err);

/* added_tokens.c: gives every added token its id, and fills `added`. It follows the model. */
FL_MUST_USE bool tk_add_tokens(tk_description *self, fl_tokenizer *tokenizer, fl_error *err);

/* tokenizer.c: fl_tokenizer_load, which leaves the finished description in `self`. */
fl_tokenizer *tk_load(tk_description *self, const fl_tokenizer_options *options, fl_error *err);

#endif
