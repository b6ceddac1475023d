/* Finds categories that are most likely one, typed in two ways. They stay apart, since a value is
 * never changed unasked. */
#ifndef FL_VALUE_TWINS_H
#define FL_VALUE_TWINS_H

#include "base/buf.h"
#include "base/job.h"
#include "value/value.h"

/* Warns of the first two of a field's distinct values that are texts and differ only in letter
 * case, spacing or Unicode form. */
void fl_warn_of_twins(fl_job *job, fl_str field, const fl_value *values, size_t count);

/* Whether it is text that is empty, or starts or ends with white space. Without quotes it would
 * look like another value. */
bool fl_class_needs_quotes(const fl_value *value);
/* As fl_value_print, with those quotes. */
void fl_class_print(const fl_value *value, fl_buf *out);

#endif
