/* Finds the rows whose tags or spans do not fit their text. */
#ifndef FL_INSPECT_MISFITS_H
#define FL_INSPECT_MISFITS_H

#include "dataset/selection.h"
#include "example/flaws.h"
#include "pipeline/pipeline.h"

/* Zero is empty. */
typedef struct {
    fl_examples examples;
    fl_selection rows[FL_MOST_EXAMPLES][FL_FLAWS]; /* by example; positions in the stream */
    fl_arena arena;
} fl_misfits;

/* What the recipe's options say of the fields. It borrows from the recipe. */
fl_named_fields fl_recipe_named_fields(const fl_recipe *recipe);

/* Checks the labels that the recipe names, and the spans that the first rows have on `field`. With
 * `guesses_tags` it checks all their tags and spans, on any field. The stream has `total` rows.
 * Free the result after a failure too. */
FL_MUST_USE bool fl_find_misfits(fl_pipeline *pipeline, fl_stream *stream, uint64_t total,
                                 const char *field, bool guesses_tags, fl_misfits *out,
                                 fl_error *err);
void fl_misfits_free(fl_misfits *misfits);

#endif
