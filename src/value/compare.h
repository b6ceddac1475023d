/* Order and identity of values. Numbers compare by value, so 1 equals 1.0; true is not 1. */
#ifndef FL_VALUE_COMPARE_H
#define FL_VALUE_COMPARE_H

#include "base/buf.h"
#include "value/value.h"

/* A total order: bools, numbers (NaN last), text by code point, bytes, lists, maps, then null. */
int fl_value_compare(const fl_value *a, const fl_value *b);

/* Appends bytes that are the same exactly for equal values, whatever the order of a map's keys.
 * No key is a prefix of another, so several may be joined. For hashing and interning.
 * NULL counts as null. */
void fl_value_key(const fl_value *value, fl_buf *out);

#endif
