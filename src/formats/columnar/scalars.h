/* Stored numbers to and from values. Dates, times and decimals are text, as Python prints them. */
#ifndef FL_FORMATS_COLUMNAR_SCALARS_H
#define FL_FORMATS_COLUMNAR_SCALARS_H

#include "value/schema.h"

#define FL_DECIMAL_BYTES 32
#define FL_SECONDS_A_DAY 86400

/* How many of the unit make a second. */
int64_t fl_ticks_a_second(fl_time_unit unit);
/* `ticks` is below a second, and not negative. */
fl_value fl_moment_value(const fl_type *type, int64_t seconds, int64_t ticks, fl_arena *arena);
/* For every type that is stored as an integer. A date counts days. */
fl_value fl_integer_value(const fl_type *type, int64_t stored, fl_arena *arena);
/* From two's complement, of at most FL_DECIMAL_BYTES. */
fl_value fl_decimal_value(const fl_type *type, fl_str bytes, bool big_endian, fl_arena *arena);
/* From 2, 4 or 8 bytes. */
fl_value fl_float_value(fl_str bytes);

/* The inverses, for text that those wrote. */
bool fl_moment_stored(const fl_type *type, fl_str text, int64_t *out);
/* Appends `width` bytes, big-endian. */
void fl_decimal_stored(fl_str text, size_t width, fl_buf *out);

#endif
