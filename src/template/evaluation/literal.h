/* Python's ast.literal_eval, for what a row can hold. */
#ifndef FL_TEMPLATE_EVALUATION_LITERAL_H
#define FL_TEMPLATE_EVALUATION_LITERAL_H

#include "value/value.h"

/* False unless the text is a literal of texts, numbers, truth values and None, in lists, tuples and
 * dicts. A tuple becomes a list. The value lives in `arena`. */
bool fl_parse_literal(fl_str text, fl_arena *arena, fl_value *out);

#endif
