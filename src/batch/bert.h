/* BERT's original tokenizer and truncation. They differ from those of `tokenizers`: a special
 * token in the text is ordinary text, and case and categories are Python's. */
#ifndef FL_BATCH_BERT_H
#define FL_BATCH_BERT_H

#include "base/error.h"
#include "base/tables/intern.h"

/* Zero is empty. */
typedef struct {
    fl_intern tokens;
    FL_VEC(int64_t) ids; /* by token */
    int64_t start, separator, unknown, pad;
    bool lowers;
} fl_bert;

/* Free it after a failure too. */
FL_MUST_USE bool fl_bert_load(const char *vocabulary, bool lowers, fl_bert *out, fl_error *err);
void fl_bert_free(fl_bert *bert);

/* One thread's row. Zero is empty. */
typedef struct {
    FL_VEC(int64_t) ids;
    size_t first_segment; /* its length, with both special tokens */
    fl_buf clean, cased, piece;
} fl_bert_row;

/* `max_length` is at least 3. `second` is empty without a pair. */
void fl_bert_encode(const fl_bert *bert, fl_str first, fl_str second, size_t max_length,
                    fl_bert_row *row);
void fl_bert_row_free(fl_bert_row *row);

#endif
