/* Finds the rows whose tags or spans do not fit their text. */
#ifndef FL_SRC_INSPECT_MISFITS_H
#define FL_SRC_INSPECT_MISFITS_H

#include "example/flaws.h"
#include "inspect/check.h"

/* What the recipe's options say of the fields. It borrows from the recipe. */
fl_named_fields fl_recipe_named_fields(const fl_recipe *recipe);

/* Adds the findings about the labels that the recipe names, and about the spans that the first rows
 * have on `out->field`. With `guesses_tags` the same goes for tags. */
FL_MUST_USE bool fl_check_labels(fl_pipeline *pipeline, const fl_side *side, bool guesses_tags,
                                 fl_findings *out, fl_error *err);

#endif
