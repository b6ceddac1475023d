/* What the template and the tokenizer would make of every row, with nothing written. It runs the
 * stages that an export runs, and goes on past a row that fails. */
#ifndef FL_PIPELINE_REVIEW_H
#define FL_PIPELINE_REVIEW_H

#include "audit/lengths.h"
#include "base/alloc.h"
#include "pipeline/plan.h"

/* The rows that a line remembers. */
#define FL_REVIEW_ROWS 10000

typedef struct {
    enum { FL_DROPPED, FL_REMARKED, FL_FAILED } kind;
    const char *reason; /* for FL_FAILED, the first row's */
    uint64_t count;
    FL_VEC(uint64_t) positions;
} fl_review_line;

/* Zero is empty. */
typedef struct {
    uint64_t rows, passed;
    FL_VEC(fl_review_line) lines;
    fl_lengths tokens;
    uint64_t unknown, characters;
    FL_VEC(uint32_t)
    lengths; /* tokens by position, if they were asked for; 0 for a row that is lost */
    fl_arena arena;
} fl_review;

typedef struct {
    bool keeps_lengths;
    /* Optional. Told, on one thread at a time, each time the review has grown. */
    void (*tell)(void *context, const fl_review *so_far);
    void *context;
} fl_review_options;

/* Of the rows after the steps. Free the review after a failure too. */
FL_MUST_USE bool fl_review_rows(const fl_request *request, fl_stream *rows,
                                fl_review_options options, fl_review *out, fl_error *err);
/* Without its `lengths`. */
void fl_review_copy(const fl_review *review, fl_review *out);
void fl_review_free(fl_review *review);

#endif
