/* All the parts that a recipe makes of a dataset: the source's own splits, with train divided as
 * the recipe says. */
#ifndef FL_PIPELINE_PARTS_H
#define FL_PIPELINE_PARTS_H

#include "pipeline/pipeline.h"
#include "stage/split/partition.h"

typedef struct {
    const char *name;
    int fold;                 /* -1 outside the folds */
    fl_stream *stream;        /* borrowed from the layout */
    const fl_selection *rows; /* of that stream; NULL for all of it */
    bool wanted;              /* by --only */
    bool repeats; /* only rows of wanted parts before it, so what it leaves out has been counted */
} fl_layout_part;

/* Zero is empty. */
typedef struct {
    FL_VEC(fl_stream *) streams; /* the chosen split's first */
    bool is_divided;
    fl_partition partition;       /* of the first stream */
    FL_VEC(fl_layout_part) parts; /* the partition's come first, in its order */
    fl_arena arena;
} fl_layout;

/* Without `all_splits` or with --split, the source's other splits are left out. Free the layout
 * after a failure too. */
FL_MUST_USE bool fl_layout_make(const fl_request *request, bool all_splits, fl_layout *out,
                                fl_error *err);
void fl_layout_free(fl_layout *layout);
/* The part's rows. Returns a new reference. */
FL_RETURNS_NONNULL fl_stream *fl_part_stream(const fl_layout_part *part);
/* The rows that a part's stages may learn from. Returns a new reference, or NULL on failure. */
fl_stream *fl_layout_train(const fl_request *request, const fl_layout *layout, int fold,
                           fl_error *err);

/* The same outside the folds, for one who has no layout; `*out` is NULL if no stage learns. */
FL_MUST_USE bool fl_preview_train(const fl_request *request, fl_stream **out, fl_error *err);

#define FL_BALANCE_LABELS 12

typedef struct {
    const char *name;
    int fold; /* the line is that fold's validation rows; -1 for a split */
    uint64_t rows;
    uint64_t groups; /* 0 if unknown */
    bool is_own;     /* a split of the source's own, of which only the rows are counted */
    uint64_t labels[FL_BALANCE_LABELS];
    uint64_t tokens;
} fl_balance_line;

/* How many rows, groups and of each common label there are in all the divided rows, which is the
 * first line, and in each split and fold. It lives in one arena. */
typedef struct {
    FL_VEC(fl_balance_line) lines;
    const char *labels[FL_BALANCE_LABELS];
    size_t label_count;
} fl_balance;

/* Labels are the strata, or else those of the likeliest field. `tokens`, by position in the first
 * stream, may be NULL. */
FL_MUST_USE bool fl_balance_of(const fl_request *request, const fl_layout *layout,
                               const uint32_t *tokens, fl_arena *arena, fl_balance *out,
                               fl_error *err);

#endif
