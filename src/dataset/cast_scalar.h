/* Casts one value that is no list or struct, as Arrow's safe cast does: only floats are rounded. */
#ifndef FL_DATASET_CAST_SCALAR_H
#define FL_DATASET_CAST_SCALAR_H

#include "value/schema.h"

/* False if `to` cannot hold the value, which is not null. `stored` is its type in the file, or
 * NULL. A value that fits already is left untouched. */
bool fl_cast_scalar(const fl_type *stored, const fl_type *to, fl_value *value, fl_arena *arena);

#endif
