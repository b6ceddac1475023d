/* Statistics of every field and nested path. Parts are gathered on any thread, and merged in
 * order, so the figures do not depend on the threads. */
#ifndef FL_AUDIT_STATISTICS_H
#define FL_AUDIT_STATISTICS_H

#include "audit/frequencies.h"
#include "audit/lengths.h"
#include "tokenize/tokenizer.h"
#include "value/row.h"
#include "value/schema.h"

#define FL_TOP_VALUES 40
#define FL_HISTOGRAM_BARS 10

/* A list's length counts as characters do. */
typedef enum { FL_CHARACTERS, FL_WORDS, FL_TOKENS_LONG, FL_MEASURES } fl_measure;

typedef struct {
    fl_tokenizer *tokenizer; /* or NULL */
    bool counts_words;
    size_t field_count; /* of the rows, among which memory is shared out */
} fl_statistics_options;

typedef struct {
    double least, most; /* `most` belongs to the next bar, if there is one */
    uint64_t count;
} fl_bar;

typedef struct {
    const char *path; /* "meta.score", "messages[].role" */
    const fl_type *type;
    uint64_t rows, nulls; /* places where it could be, and where it is null or absent */
    uint64_t distinct;
    bool is_estimated;    /* `distinct`, `top` and `bars` */
    fl_value least, most; /* null if there is no number */
    double mean;
    const fl_frequency *top;
    size_t top_count;
    const fl_bar *bars;
    size_t bar_count;
    fl_lengths lengths[FL_MEASURES];
} fl_field_summary;

typedef FL_VEC(fl_field_summary) fl_summaries;
typedef struct fl_statistics fl_statistics;

/* Borrows the options. */
FL_RETURNS_NONNULL fl_statistics *fl_statistics_new(const fl_statistics_options *options);
/* Reads the row's cells if it has them, and else its value. */
FL_MUST_USE bool fl_statistics_observe(fl_statistics *part, const fl_row *row, fl_arena *arena,
                                       fl_error *err);
/* Empties `part`. */
void fl_statistics_merge(fl_statistics *whole, fl_statistics *part);
/* Whether every value of a flat table has had its field's type. */
bool fl_statistics_fit(const fl_statistics *whole, const fl_schema *table);
/* The result lives in `arena`. `declared` gives the types that the values fit. */
fl_summaries fl_statistics_summarize(const fl_statistics *whole, const fl_schema *declared,
                                     fl_arena *arena);
void fl_statistics_free(fl_statistics *statistics);

/* Counts a text. `part` lends its tokenizer's memory. */
FL_MUST_USE bool fl_measure_text(fl_statistics *part, fl_str text, fl_measure measure,
                                 uint64_t *out, fl_error *err);

#endif
