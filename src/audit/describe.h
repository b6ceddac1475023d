/* A field's statistics in a few words. */
#ifndef FL_AUDIT_DESCRIBE_H
#define FL_AUDIT_DESCRIBE_H

#include "audit/frequencies.h"
#include "audit/statistics.h"
#include "base/buf.h"

void fl_summary_dtype(const fl_field_summary *field, fl_buf *out);
void fl_summary_describe(const fl_field_summary *field, fl_buf *out);
/* Whether it has few enough values to be a class. */
bool fl_summary_is_class(const fl_field_summary *field);
/* The summary of what is at a place in a row, such as `turns[2].role`, or else of the nearest that
 * holds it. FL_NONE if there is none. */
size_t fl_summary_for_path(const fl_summaries *fields, fl_str path);
/* Appends the first place that the summary covers: `turns[0].role` for `turns[].role`. */
void fl_summary_first_place(const fl_field_summary *field, fl_buf *out);
/* A class label goes by its name. */
void fl_frequency_describe(const fl_field_summary *field, const fl_frequency *value, fl_buf *out);
/* Appends the value as an item of --null's list. False if that list cannot hold it. */
bool fl_frequency_as_null_word(const fl_frequency *value, fl_buf *out);

#endif
