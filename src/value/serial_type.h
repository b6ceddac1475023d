/* A type as bytes, with all that it says. */
#ifndef FL_VALUE_SERIAL_TYPE_H
#define FL_VALUE_SERIAL_TYPE_H

#include "base/serial.h"
#include "value/schema.h"

void fl_type_save(const fl_type *type, fl_buf *out);
/* The result is in `arena`, and is some type even after a fault. */
const fl_type *fl_type_load(fl_loader *from, fl_arena *arena);

#endif
