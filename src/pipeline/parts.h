/* All the parts that a recipe makes of a dataset: the source's own splits, with train divided as
 * the recipe says. */
#ifndef FL_PIPELINE_PARTS_H
#define FL_PIPELINE_PARTS_H

#include "stage/split/partition.h"
#include "stream/stream.h"

/* A split, or one side of a fold. */
typedef struct {
    const char *name;  /* "test"; inside a fold, "train" or "validation" */
    int fold;          /* -1 outside the folds */
    fl_stream *stream; /* that holds its rows; the pipeline's */
    /* NULL if it has all of them. Else it is this part of the partition. */
    const fl_partition *partition;
    size_t index;
    bool wanted;  /* by --only */
    bool repeats; /* only rows of wanted parts before it, so what it leaves out has been counted */
} fl_part;

typedef struct {
    FL_VEC(fl_stream *) streams;   /* the source's splits after the steps; the chosen one first */
    const fl_partition *partition; /* of the first stream; NULL unless it is divided */
    FL_VEC(fl_part) all;           /* the partition's come first, in its order */
    fl_result *divided;
    fl_arena arena;
} fl_parts;

/* The part's rows. Returns a new reference. */
FL_RETURNS_NONNULL fl_stream *fl_part_stream(const fl_part *part);
/* Train, or a fold's train. The parts must have been divided. */
const fl_part *fl_train_part(const fl_parts *parts, int fold);
/* The first that --only leaves. */
const fl_part *fl_first_wanted_part(const fl_parts *parts);

/* The pipeline makes the parts with these, in this order. */

/* Borrows both. */
void fl_parts_add_split(fl_parts *parts, const char *name, fl_stream *rows);
/* Puts the partition's parts in place of the first split. Takes over the result. */
FL_MUST_USE bool fl_parts_divide(fl_parts *parts, fl_result *partition, fl_error *err);
/* `only` may be NULL. */
FL_MUST_USE bool fl_parts_choose(fl_parts *parts, const char *only, fl_error *err);
/* Accepts NULL. */
void fl_parts_free(fl_parts *parts);

#endif
