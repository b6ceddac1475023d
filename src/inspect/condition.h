/* Reads back the --where expressions that a drill-down or a search writes. */
#ifndef FL_INSPECT_CONDITION_H
#define FL_INSPECT_CONDITION_H

#include "base/buf.h"

/* Appends words such as `lang = ja` or `tags has red`. False, with nothing added, for an expression
 * of another form. */
bool fl_condition_in_words(fl_str expression, fl_buf *out);

#endif
