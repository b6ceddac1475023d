/* Chooses the fields to check where the user names none, by their statistics. */
#ifndef FL_AUDIT_CHECKED_FIELDS_H
#define FL_AUDIT_CHECKED_FIELDS_H

#include "audit/describe.h"

/* Whether it lies in no list, and so has one value in each row. */
bool fl_summary_is_single(const fl_field_summary *field);
bool fl_summary_is_row_class(const fl_field_summary *field);
/* Whether it is one text in each row, with too many values for a class. */
bool fl_summary_is_row_text(const fl_field_summary *field);

/* The path of the class whose conflicts are to be sought: `preferred` if that could be the label of
 * `text`, or else the last that could. NULL if there is none, or the schema tells the label.
 * `text` and `preferred` may be NULL. The result borrows from `fields`. */
const char *fl_label_to_check(const fl_schema *schema, const fl_summaries *fields, const char *text,
                              const fl_field_summary *preferred);

#endif
