/* Finds categories that are most likely one, typed in two ways. They stay apart, since a value is
 * never changed unasked. */
#ifndef FL_VALUE_TWINS_H
#define FL_VALUE_TWINS_H

#include "base/job.h"
#include "value/value.h"

/* Warns of the first two of a field's distinct values that are texts and differ only in letter
 * case, spacing or Unicode form. */
void fl_warn_of_twins(fl_job *job, fl_str field, const fl_value *values, size_t count);

#endif
