/* Tells a field of numbers that is text because of a few cells, or of how they are written. Such a
 * field stays text, but whoever orders or encodes it should say so. */
#ifndef FL_VALUE_LOOKALIKE_H
#define FL_VALUE_LOOKALIKE_H

#include "base/buf.h"

/* Zero has seen nothing. It borrows the texts. */
typedef struct {
    uint64_t numbers, others;
    bool has_codes; /* such as 007 */
    fl_str first_other, first_with_comma;
} fl_lookalike;

void fl_lookalike_add(fl_lookalike *field, fl_str text, uint64_t times);
/* If most of the texts look like numbers, appends why they are none and how to convert them. */
bool fl_lookalike_explain(const fl_lookalike *field, fl_buf *out);

#endif
