/* Base64, padded and on one line. */
#ifndef FL_BASE_BASE64_H
#define FL_BASE_BASE64_H

#include "base/arena.h"
#include "base/buf.h"

/* Appends. `bytes` is at most FL_MAX_LENGTH long. */
void fl_base64_encode(fl_str bytes, fl_buf *out);
/* False if `text` is not base64. */
FL_MUST_USE bool fl_base64_decode(fl_str text, fl_arena *arena, fl_str *out);

#endif
