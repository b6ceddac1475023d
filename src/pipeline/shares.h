/* What each input of a mixture has given. */
#ifndef FL_PIPELINE_SHARES_H
#define FL_PIPELINE_SHARES_H

#include "pipeline/pipeline.h"

typedef struct {
    const char *name, *template; /* the second is NULL unless the source has several */
    size_t source;               /* its place among the mixture's */
    uint64_t available;          /* the rows that it has */
    double weight;
    uint64_t drawn;
    uint64_t rows, repeats, tokens; /* after the mixture's own steps */
} fl_share;

/* Zero is that of a recipe which mixes nothing. */
typedef struct {
    FL_VEC(fl_share) inputs;
    bool has_tokens;
} fl_shares;

typedef enum {
    FL_AS_DRAWN, /* as if there were no steps, which needs no pass */
    FL_AFTER_STEPS,
    FL_WITH_TOKENS, /* too, if the recipe tokenizes or the rows hold ids */
} fl_share_detail;

/* All of `out` lives in `arena`. */
FL_MUST_USE bool fl_find_shares(fl_pipeline *pipeline, fl_share_detail detail, fl_arena *arena,
                                fl_shares *out, fl_error *err);
/* How many inputs from `first` on are of one source. */
size_t fl_inputs_of_source(const fl_shares *shares, size_t first);
/* The sums of the numbers. */
fl_share fl_sum_of_shares(const fl_share *shares, size_t count);

#endif
