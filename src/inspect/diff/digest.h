/* 128 bits that stand for a value, whatever its format. The order of an object's keys is no part
 * of it, a null member counts as absent, and 1.0 is 1. No file stores these. */
#ifndef FL_INSPECT_DIFF_DIGEST_H
#define FL_INSPECT_DIFF_DIGEST_H

#include "base/tables/key.h"
#include "value/value.h"

/* NULL counts as null. */
fl_key fl_content_digest(const fl_value *value);

#endif
