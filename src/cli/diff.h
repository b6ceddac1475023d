/* What `diff` is asked, for the command and for the screens that stand in for it. */
#ifndef FL_CLI_DIFF_H
#define FL_CLI_DIFF_H

#include "cli/arguments.h"
#include "inspect/diff/versions.h"

/* It borrows from both. Free the comparison after a failure too. */
FL_MUST_USE bool fl_read_comparison(const fl_recipe *typed, const fl_flags *flags,
                                    fl_comparison *out, fl_error *err);
void fl_comparison_free(fl_comparison *comparison);

#endif
