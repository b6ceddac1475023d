/* Writes what a probe asks as an expression for --where, so that a recipe can hold it. */
#ifndef FL_INSPECT_PROBE_EXPRESSION_H
#define FL_INSPECT_PROBE_EXPRESSION_H

#include "inspect/stats.h"

/* Appends an expression that holds for the very same rows, and before which `not` may stand.
 * False, with nothing appended, if there is no plain one. */
bool fl_probe_expression(const fl_probe *probe, const fl_schema *schema, fl_buf *out);

#endif
