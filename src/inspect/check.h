/* Finds empty and repeated texts, conflicting and ill-fitting labels, long rows, and leaks between
 * splits. */
#ifndef FL_INSPECT_CHECK_H
#define FL_INSPECT_CHECK_H

#include "audit/duplicates.h"
#include "inspect/chats/layout.h"
#include "inspect/check_side.h"
#include "inspect/findings.h"
#include "pipeline/pipeline.h"
#include "stage/overlap.h"

typedef struct {
    const char *field, *label; /* NULL: the likeliest */
    bool finds_problems, finds_leaks;
    const fl_text_side *against; /* other datasets; NULL fields are chosen here */
    size_t against_count;
    bool guesses_tags;    /* where the recipe names none */
    size_t ngram;         /* 0 for no such test */
    fl_chat_fields chats; /* where the rows are chats or pairs, they are compared as such */
} fl_check_options;

/* Checks each split of the parts, and each against those before it. Free the findings after a
 * failure too. */
FL_MUST_USE bool fl_check(fl_pipeline *pipeline, const fl_parts *parts, fl_check_options options,
                          fl_findings *out, fl_error *err);

/* Adds a finding for each likeness that `own` has rows of: duplicates if `other` is `own`, and else
 * leaks. `matches` is by row of the index. */
void fl_findings_add_matches(fl_findings *out, const fl_side *own, const fl_side *other,
                             const fl_match *matches);

#endif
