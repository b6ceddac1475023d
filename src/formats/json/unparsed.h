/* When a row's JSON may be handed on without being parsed. */
#ifndef FL_FORMATS_JSON_UNPARSED_H
#define FL_FORMATS_JSON_UNPARSED_H

#include "value/row.h"

/* More bits for a projection's `or_written`. */
enum {
    FL_ONLY_COPIED = 4, /* whoever takes the JSON does not look into it */
    FL_WAS_PARSED = 8,  /* an earlier pass has found every row to be valid */
    /* All three. A taker that checks the JSON itself may ask for this too. */
    FL_UNCHECKED = FL_AS_JSON | FL_ONLY_COPIED | FL_WAS_PARSED,
};

static inline bool fl_needs_no_parsing(const fl_projection *wanted)
{
    return (wanted->or_written & FL_UNCHECKED) == FL_UNCHECKED && !wanted->all &&
           wanted->count == 0;
}

#endif
