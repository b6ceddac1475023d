/* The rows that a --decontaminate step leaves out, each with the row of the other side that it
 * matches. */
#ifndef FL_INSPECT_OVERLAP_H
#define FL_INSPECT_OVERLAP_H

#include "pipeline/pipeline.h"
#include "stage/overlap.h"

typedef struct {
    uint64_t positions[2];
} fl_overlap_match;

/* Zero is empty. Of each two, the first is the step's input and the second its other side. */
typedef struct {
    fl_text_side sides[2];
    uint64_t totals[2];
    size_t n;
    FL_VEC(fl_overlap_match) matches;
    fl_arena arena;
} fl_overlap;

/* Of the recipe's last step, which is a --decontaminate. Free the overlap after a failure too: it
 * has the sides that were opened. */
FL_MUST_USE bool fl_find_overlap(fl_pipeline *pipeline, fl_overlap *out, fl_error *err);
/* The positions of the input that match. */
fl_selection fl_overlap_rows(const fl_overlap *overlap);
void fl_overlap_free(fl_overlap *overlap);

/* The two texts that share words. A long one is cut to the stretch around the first of those. */
typedef struct {
    uint64_t numbers[2]; /* in the sources */
    fl_str texts[2];
    bool is_cut[2]; /* at its start */
    fl_shared_runs shared[2];
    size_t words;
} fl_overlap_pair;

/* It lives in `arena`. */
FL_MUST_USE bool fl_read_overlap_pair(const fl_overlap *overlap, size_t index, fl_job *job,
                                      fl_arena *arena, fl_overlap_pair *out, fl_error *err);

#endif
