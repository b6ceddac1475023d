/* The form of a value within fl_row_save's. It is trusted when read back, and never stored. */
#ifndef FL_VALUE_SERIAL_VALUE_H
#define FL_VALUE_SERIAL_VALUE_H

#include "base/buf.h"
#include "value/value.h"

void fl_value_save(const fl_value *value, fl_buf *out);
/* Takes one value off `*saved`. Its text borrows from that. */
fl_value fl_value_load(fl_str *saved, fl_arena *arena);

#endif
