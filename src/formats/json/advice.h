/* What to do about the usual ways in which JSON is not JSON. */
#ifndef FL_FORMATS_JSON_ADVICE_H
#define FL_FORMATS_JSON_ADVICE_H

#include "base/error.h"
#include "base/str.h"

/* `last` is the last byte before the fault that is no space, or 0, and `rest` starts at the fault.
 */
void fl_json_advise(char last, fl_str rest, fl_error *err);

#endif
