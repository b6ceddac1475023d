/* What the parser lends to the reader of shaped rows. */
#ifndef FL_VALUE_JSON_PARSE_H
#define FL_VALUE_JSON_PARSE_H

#include "value/value.h"

/* By the letter after a backslash; 0 for `u`, and for any that is no escape. */
extern const char fl_json_escaped_bytes[256];

/* Parses a field's value, or only checks it if `out` is NULL. Returns its end, or NULL. */
const char *fl_json_take_value(const char *at, const char *end, fl_arena *arena, fl_value *out);

#endif
