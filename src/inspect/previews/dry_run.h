/* What the template, the tokenizer and --pack would make of every row, with nothing written. It
 * runs the stages that an export runs, and goes on past a row that fails. */
#ifndef FL_INSPECT_PREVIEWS_DRY_RUN_H
#define FL_INSPECT_PREVIEWS_DRY_RUN_H

#include "audit/lengths.h"
#include "base/alloc.h"
#include "pipeline/pipeline.h"

/* The rows that a line remembers. */
#define FL_DRY_RUN_ROWS 10000

typedef struct {
    enum { FL_FAILED, FL_DROPPED, FL_REMARKED } kind; /* lines are in this order */
    const char *reason;                               /* for FL_FAILED, the first row's */
    uint64_t count;
    FL_VEC(uint64_t) positions;
} fl_dry_run_line;

/* Zero is empty. */
typedef struct {
    uint64_t rows, passed;
    FL_VEC(fl_dry_run_line) lines;
    fl_lengths tokens;
    uint64_t unknown, characters;
    uint64_t labelled, trained; /* the tokens under a loss mask, and those that carry loss */
    uint64_t longest_example;   /* of those offered to --pack */
    /* Tokens by position, if they were asked for; 0 for a row that is lost. */
    FL_VEC(uint32_t) lengths;
    fl_arena arena;
} fl_dry_run;

typedef struct {
    bool keeps_lengths;
    /* Optional. Told, on one thread at a time, each time the dry run has grown. */
    void (*tell)(void *context, const fl_dry_run *so_far);
    void *context;
    bool packs; /* it heeds --pack */
} fl_dry_run_options;

/* Of the rows after the steps. Free the dry run after a failure too. */
FL_MUST_USE bool fl_dry_run_rows(fl_pipeline *pipeline, fl_stream *rows, fl_dry_run_options options,
                                 fl_dry_run *out, fl_error *err);
/* False for a line that counts what is well, such as the spans that fit. */
bool fl_dry_run_is_problem(const fl_dry_run_line *line);
/* A line's rows, as far as it remembers them. */
fl_selection fl_dry_run_selection(const fl_dry_run *dry_run, const fl_dry_run_line *line);
/* The problem of the nearest row after `*position`, or before it, to which that moves; or NULL. */
const char *fl_dry_run_next_problem(const fl_dry_run *dry_run, bool forwards, uint64_t *position);
/* Without its `lengths`. */
void fl_dry_run_copy(const fl_dry_run *dry_run, fl_dry_run *out);
void fl_dry_run_free(fl_dry_run *dry_run);

#endif
