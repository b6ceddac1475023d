/* --carry: the fields that pass a stage which replaces the row. */
#ifndef FL_STAGE_CARRY_H
#define FL_STAGE_CARRY_H

#include "stage/binding.h"

/* Makes `binding->out` the stage's own fields and then the carried ones, and sets the traits. */
FL_MUST_USE bool fl_bind_carried(fl_binding *binding, const fl_field *own, size_t count,
                                 fl_field_list *out, fl_error *err);
/* After that: carries one more field or path, unless the output has its name already. */
void fl_carry_too(fl_binding *binding, const fl_field *field, fl_field_list *carried);
/* The same for the `label` that says whether a completion is good, if the rows have one. */
void fl_carry_verdict(fl_binding *binding, fl_field_list *carried);
/* Appends the carried fields that the row has, and returns the new count. */
size_t fl_add_carried(const fl_field_list *carried, const fl_value *row, fl_member *members,
                      size_t count);

#endif
