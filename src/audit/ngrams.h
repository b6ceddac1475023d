/* The n-gram test. A text passes it if it shares N words in a row with another, or holds the whole
 * of one that has from 5 to N words. */
#ifndef FL_AUDIT_NGRAMS_H
#define FL_AUDIT_NGRAMS_H

#include "audit/duplicates.h"
#include "audit/words.h"
#include "base/arena.h"
#include "io/spill/hash_index.h"

#define FL_DEFAULT_NGRAM 13
#define FL_LONGEST_NGRAM 100
#define FL_FEWEST_WORDS 5

/* One thread's scratch. Zero is empty. */
typedef struct {
    fl_text_words words;
    FL_VEC(uint64_t) sums, checks;
    fl_hash_search search;
} fl_ngram_scratch;

void fl_ngram_scratch_free(fl_ngram_scratch *scratch);

/* 96 bits of hash for each n-gram of some rows, and its row. Past the memory budget they are on
 * disk. */
typedef struct fl_ngram_index fl_ngram_index;

FL_RETURNS_NONNULL fl_ngram_index *fl_ngram_index_new(size_t n);
/* Accepts NULL. */
void fl_ngram_index_free(fl_ngram_index *index);

/* The costly half of adding a text, for any thread: appends what fl_ngram_index_add takes. Appends
 * nothing for a text that is too short to match. */
void fl_ngram_index_prepare(fl_ngram_index *index, fl_str text, fl_ngram_scratch *scratch,
                            fl_buf *out);

FL_MUST_USE bool fl_ngram_index_add(fl_ngram_index *index, fl_str prepared, uint32_t row,
                                    fl_error *err);
/* After the last row. From then on, threads may search it at once. */
FL_MUST_USE bool fl_ngram_index_seal(fl_ngram_index *index, fl_job *job, fl_error *err);

/* `*row` is the first that has one of the text's n-grams, or FL_NO_ROW. */
FL_MUST_USE bool fl_ngram_index_find(fl_ngram_index *index, fl_str text, fl_ngram_scratch *scratch,
                                     uint32_t *row, fl_error *err);

typedef struct {
    size_t start, end; /* bytes */
} fl_shared_run;

typedef FL_VEC(fl_shared_run) fl_shared_runs;

/* Adds to `out`, in order and in `arena`, the passages of each text that make the first pass the
 * test against the second. Returns how many of the first's words they have. */
size_t fl_shared_passages(const fl_str texts[2], size_t n, fl_arena *arena, fl_shared_runs out[2]);

#endif
