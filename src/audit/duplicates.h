/* Finds equal and similar texts. Similarity is the Jaccard index of character 5-grams of the
 * normalized text. MinHash proposes pairs, and each is confirmed on the texts themselves. */
#ifndef FL_AUDIT_DUPLICATES_H
#define FL_AUDIT_DUPLICATES_H

#include "base/buf.h"
#include "base/job.h"
#include "base/tables/key.h"
#include "dataset/selection.h"

#define FL_DEFAULT_SIMILARITY 0.8
#define FL_NO_ROW UINT32_MAX
/* In one bucket, a text is held against no more than this many others: the first ones. */
#define FL_MOST_TRIES 200

/* From the loosest to the strictest. The second is the test of ngrams.h, which no search here
 * makes. */
typedef enum { FL_UNLIKE, FL_SHARES_WORDS, FL_NEAR, FL_NORMALIZED, FL_EXACT } fl_likeness;

/* Of two texts from fl_normalize_text. */
double fl_similarity(fl_str a, fl_str b);

/* The texts of some rows, on disk. Past the memory budget so is all else, but for 8 bytes a row.
 * Reference-counted. */
typedef struct fl_text_index fl_text_index;

FL_RETURNS_NONNULL fl_text_index *fl_text_index_new(void);
void fl_text_index_ref(void *index);
/* Accepts NULL. */
void fl_text_index_unref(void *self);

/* The costly half of adding a row, for any thread: appends what fl_text_index_add takes. */
void fl_text_index_prepare(fl_str text, fl_buf *out);
/* What decides which texts a search holds one against: those of the same key, and for each band
 * those of the same bucket. */
typedef struct {
    fl_key key;
    size_t band_count;     /* 0 for an empty text */
    uint64_t buckets[128]; /* well mixed, and equal only for equal bands */
} fl_text_buckets;

/* Takes the first row off `prepared`, and gives its bytes. `width` is of fl_band_width. */
fl_str fl_take_prepared(fl_str *prepared, size_t width, fl_text_buckets *out);
/* Adds whole prepared rows. */
FL_MUST_USE bool fl_text_index_add(fl_text_index *index, fl_str prepared, fl_error *err);
/* The rows added from now on will only be searched for those so far, at this similarity. One that
 * no such search would propose may then count as empty, and cost just its number. */
void fl_text_index_close_queries(fl_text_index *index, double similarity);
/* Ends the adding, as any search does. Call it before threads share the index. */
FL_MUST_USE bool fl_text_index_finish(fl_text_index *index, fl_job *job, fl_error *err);
uint32_t fl_text_index_rows(const fl_text_index *index);
/* A row of nothing but white space is like no other. */
bool fl_text_index_is_empty(const fl_text_index *index, uint32_t row);
/* Once it is finished, the same for rows whose normalized texts are equal. It is below the count of
 * rows. */
uint32_t fl_text_index_class(const fl_text_index *index, uint32_t row);
/* How many pairs of texts all searches have read and compared in full, which is their cost. */
uint64_t fl_text_index_comparisons(const fl_text_index *index);

typedef struct {
    uint32_t row; /* or FL_NO_ROW */
    fl_likeness likeness;
} fl_match;

/* For each row of `queries`, its likest match in `targets`; with `earlier`, among those before
 * it. The result, on the heap, is indexed by row. NULL on failure. */
fl_match *fl_find_matches(fl_text_index *index, const fl_selection *queries,
                          const fl_selection *targets, bool earlier, double similarity, fl_job *job,
                          fl_error *err);
/* The rows that match none before them, without the memory for the matches. */
FL_MUST_USE bool fl_find_unlike(fl_text_index *index, double similarity, fl_job *job,
                                fl_selection *out, fl_error *err);
/* By row, a number below the count of rows that is shared along every chain of like texts. */
uint32_t *fl_link_duplicates(fl_text_index *index, double similarity, fl_job *job, fl_error *err);
/* The same, with only the likenesses that a search for each of `queries` finds. */
uint32_t *fl_link_queries(fl_text_index *index, const fl_selection *queries, double similarity,
                          fl_job *job, fl_error *err);

#endif
