/* What `check` prints. */
#ifndef FL_CLI_FINDINGS_H
#define FL_CLI_FINDINGS_H

#include "cli/commands.h"
#include "inspect/check.h"

/* The figures, the findings and the notes. Under --json the findings are standard output, and the
 * rest goes to standard error. */
FL_MUST_USE bool fl_print_findings(const fl_invocation *call, const fl_findings *all,
                                   fl_error *err);

#endif
