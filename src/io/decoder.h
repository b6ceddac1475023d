/* Turns one stream of bytes into another, a piece at a time: gzip, zstd, or a text encoding. */
#ifndef FL_IO_DECODER_H
#define FL_IO_DECODER_H

#include "base/buf.h"
#include "base/error.h"

typedef struct fl_decoder fl_decoder;

/* For the compression that a stream's first four bytes announce; NULL if they announce none. */
fl_decoder *fl_decoder_for(fl_str start);
/* From `encoding` to UTF-8. */
fl_decoder *fl_decoder_from(const char *encoding, fl_error *err);

/* Takes bytes off `*in` and appends a bounded amount to `out`, also when it then fails. It needs
 * more input when it does neither. */
FL_MUST_USE bool fl_decoder_run(fl_decoder *decoder, fl_str *in, fl_buf *out, fl_error *err);
/* Checks that the stream may end here, with `unused` bytes that were not taken. */
FL_MUST_USE bool fl_decoder_finish(const fl_decoder *decoder, size_t unused, fl_error *err);
/* Accepts NULL. */
void fl_decoder_free(fl_decoder *decoder);

#endif
