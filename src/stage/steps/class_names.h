/* The names of a field's classes, as its rows spell them. */
#ifndef FL_STAGE_STEPS_CLASS_NAMES_H
#define FL_STAGE_STEPS_CLASS_NAMES_H

#include "stage/binding.h"

/* `type` is the field's element's, which may have names for its integers. */
bool fl_is_unlabelled(const fl_type *type, const fl_value *value);
fl_str fl_class_name(const fl_type *type, const fl_value *value, fl_arena *arena);

/* All the names in the field, sorted. One mapping serves every split, whichever is being read. It
 * lives as long as the stage's operators. */
const fl_intern *fl_bind_class_names(fl_binding *binding, fl_str path, fl_error *err);

#endif
