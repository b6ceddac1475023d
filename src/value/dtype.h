/* Reads the names that Hugging Face gives to scalar types: the inverse of fl_type_dtype. */
#ifndef FL_VALUE_DTYPE_H
#define FL_VALUE_DTYPE_H

#include "value/schema.h"

/* The type of "int32", "timestamp[ms, tz=UTC]" or "decimal128(10, 2)", in `arena`; else NULL. */
const fl_type *fl_type_of_dtype(fl_str dtype, fl_arena *arena);

#endif
