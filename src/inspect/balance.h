/* Counts the rows, groups and labels in each part. */
#ifndef FL_INSPECT_BALANCE_H
#define FL_INSPECT_BALANCE_H

#include "pipeline/pipeline.h"

#define FL_BALANCE_LABELS 12

typedef struct {
    const char *name;
    int fold; /* the line is that fold's validation rows; -1 for a split */
    uint64_t rows;
    uint64_t groups; /* 0 if unknown */
    bool is_own;     /* another split of the source's own, whose groups and tokens are unknown */
    bool has_labels;
    uint64_t labels[FL_BALANCE_LABELS];
    uint64_t tokens;
} fl_balance_line;

/* How many rows, groups and of each common label there are in all the divided rows, which is the
 * first line, and in each split and fold. It lives in one arena. */
typedef struct {
    FL_VEC(fl_balance_line) lines;
    const char *field; /* of the labels, if there are any */
    const char *labels[FL_BALANCE_LABELS];
    size_t label_count;
} fl_balance;

/* Labels are the strata, or else those of the likeliest field. `tokens`, by position in the first
 * stream, may be NULL. */
FL_MUST_USE bool fl_balance_of(const fl_parts *parts, const uint32_t *tokens, fl_job *job,
                               fl_arena *arena, fl_balance *out, fl_error *err);
/* The positions in the first stream of a split or fold that the recipe makes, ascending. */
FL_MUST_USE bool fl_balance_line_rows(const fl_parts *parts, const char *name, int fold,
                                      fl_selection *out, fl_error *err);

#endif
