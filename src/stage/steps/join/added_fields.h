/* The fields that a join adds, and what they are called. */
#ifndef FL_STAGE_STEPS_JOIN_ADDED_FIELDS_H
#define FL_STAGE_STEPS_JOIN_ADDED_FIELDS_H

#include "stage/steps/join/other_side.h"

typedef struct {
    size_t count;
    fl_intern names;   /* as the other side has them */
    fl_member *blanks; /* by the same numbers: nulls under the names that they get */
} fl_added_fields;

/* Sets the binding's `out` to its `in`, followed by the fields of `other` but for the key's. The
 * result lives as long as the stage's operators. */
const fl_added_fields *fl_bind_added_fields(fl_binding *binding, const fl_schema *other,
                                            const fl_field_list *key, fl_error *err);
/* The row's members, and then those of a record of the other side, which may be empty. */
fl_value fl_with_added_fields(const fl_added_fields *added, const fl_value *row,
                              const fl_other_side *side, fl_str match, fl_arena *arena);

#endif
