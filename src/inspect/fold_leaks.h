/* Leaks from each fold's train rows into its validation rows. */
#ifndef FL_INSPECT_FOLD_LEAKS_H
#define FL_INSPECT_FOLD_LEAKS_H

#include "inspect/check.h"

/* Adds to the findings of fl_check, on their field. The two sides are named as --only names them:
 * "fold-0/validation" and "fold-0/train". */
FL_MUST_USE bool fl_check_folds(fl_pipeline *pipeline, const fl_parts *parts, fl_findings *findings,
                                fl_error *err);

#endif
