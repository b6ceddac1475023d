/* A model's tokenizer, as Python's `tokenizers` runs it: added tokens, normalizers,
 * pre-tokenizers, a model and a post-processor. It is immutable and reference-counted, so threads
 * may share it; each encodes with an fl_text_encoder of its own. */
#ifndef FL_TOKENIZE_TOKENIZER_H
#define FL_TOKENIZE_TOKENIZER_H

#include "base/job.h"
#include "base/str.h"
#include "value/value.h"

/* The name of the vocabulary that is compiled in. */
#define FL_BUILTIN_TOKENIZER "builtin"

/* No id. */
#define FL_NO_TOKEN UINT32_MAX

typedef struct fl_tokenizer fl_tokenizer;

typedef struct {
    /* A tokenizer.json, a vocab.txt, a SentencePiece model, a model's folder, a
     * model's name on the Hugging Face hub, or FL_BUILTIN_TOKENIZER. */
    const char *place;
    bool cased;            /* a vocab.txt keeps case and accents */
    const char *segmenter; /* "jumanpp", "juman", "mecab", "none"; NULL: as the model says */
    const char *segmenter_command; /* NULL: the analyser's own name */
} fl_tokenizer_options;

/* May download, so call it from a job. */
fl_tokenizer *fl_tokenizer_load(const fl_tokenizer_options *options, fl_job *job, fl_error *err);
/* Writes a generic model's folder that gives the same ids, but for the Japanese steps.
 * `chat_templates`, unless null, becomes the configuration's `chat_template`. */
FL_MUST_USE bool fl_tokenizer_save(const fl_tokenizer_options *options,
                                   const fl_value *chat_templates, const char *folder, bool replace,
                                   fl_job *job, fl_error *err);
FL_RETURNS_NONNULL fl_tokenizer *fl_tokenizer_ref(const fl_tokenizer *tokenizer);
/* Accepts NULL. */
void fl_tokenizer_unref(fl_tokenizer *tokenizer);

typedef struct {
    const char *name;        /* short, for a title: "vocab.txt", "openai-community/gpt2" */
    const char *path;        /* the file that was read; NULL for the built-in */
    const char *file_sha256; /* of that file, decompressed */
    const char *sha256;      /* the same for a single file; for a model, of its side files too */
    const char *model;       /* "WordPiece", "BPE", "Unigram", "WordLevel", "Character" */
    const char *segmenter;   /* the Japanese analyser in use, or NULL */
    uint32_t id_count;       /* every id is below this */
    uint32_t unknown_id, start_id, end_id, pad_id; /* or FL_NO_TOKEN */
    size_t max_length;                             /* the model's own limit, or 0 if unknown */
    const char *const *warnings; /* of what the model declares, and is not followed */
    size_t warning_count;
    const char *const *side_files; /* the paths of a model's other files that were read */
    size_t side_file_count;
} fl_tokenizer_facts;

const fl_tokenizer_facts *fl_tokenizer_about(const fl_tokenizer *tokenizer);
/* FL_NO_TOKEN if there is no such token. */
uint32_t fl_tokenizer_id(const fl_tokenizer *tokenizer, fl_str token);
/* Empty for an id that no token has. */
fl_str fl_tokenizer_spelling(const fl_tokenizer *tokenizer, uint32_t id);
/* Whether the token is one that marks something, such as a turn's end, and is no piece of text. */
bool fl_tokenizer_is_special(const fl_tokenizer *tokenizer, uint32_t id);
/* How many special tokens the post-processor puts around one text, or around a pair. */
size_t fl_tokenizer_special_count(const fl_tokenizer *tokenizer, bool pair);
/* How many of those follow the last text. `*last` is the id of the last one, or FL_NO_TOKEN. */
size_t fl_tokenizer_closing_count(const fl_tokenizer *tokenizer, bool pair, uint32_t *last);

#endif
