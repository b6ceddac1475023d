/* The bytes of one source file, readable at any offset by any thread. Compressed, re-encoded
 * and piped input is decoded on demand into an unlinked spool. Nothing is mapped, because a
 * mapped file that shrinks kills the process. */
#ifndef FL_IO_INPUT_H
#define FL_IO_INPUT_H

#include "base/error.h"

typedef struct fl_input fl_input;

/* "-" is standard input. `encoding` may be NULL. */
fl_input *fl_input_open(const char *path, const char *encoding, fl_error *err);
const char *fl_input_path(const fl_input *input);
/* `*got` falls short of `len` only at the end. */
FL_MUST_USE bool fl_input_read(fl_input *input, uint64_t offset, void *bytes, size_t len,
                               size_t *got, fl_error *err);
/* The decoded size. For a spooled input this reads all of it. */
FL_MUST_USE bool fl_input_size(fl_input *input, uint64_t *size, fl_error *err);
/* Accepts NULL. */
void fl_input_close(fl_input *input);

#endif
