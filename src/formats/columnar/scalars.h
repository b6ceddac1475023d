/* Stored numbers to and from values. Dates, times and decimals are text, as Python prints them. */
#ifndef FL_FORMATS_COLUMNAR_SCALARS_H
#define FL_FORMATS_COLUMNAR_SCALARS_H

#include "value/schema.h"

#define FL_DECIMAL_BYTES 32
#define FL_UUID_BYTES 16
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
fl_value fl_uuid_value(fl_str bytes, fl_arena *arena);

/* The inverses. False if the type cannot hold what the text says. Dates and times are in ISO 8601,
 * and lose the digits below their unit. */
bool fl_moment_stored(const fl_type *type, fl_str text, int64_t *out);
/* Appends `width` bytes, little-endian. */
bool fl_decimal_stored(const fl_type *type, fl_str text, size_t width, fl_buf *out);

#endif
