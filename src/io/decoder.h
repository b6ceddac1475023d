/* Turns one stream of bytes into another, a piece at a time: gzip, zstd, bzip2, xz, or a text
 * encoding. */
#ifndef FL_IO_DECODER_H
#define FL_IO_DECODER_H

#include "base/buf.h"
#include "base/error.h"

typedef struct fl_decoder fl_decoder;

/* How much of a stream's start tells how it is packed. A tar archive's mark lies furthest in. */
#define FL_MAGIC_SIZE 265

/* Refuses what unpacks to both a large size and thousands of times its own. */
FL_MUST_USE bool fl_check_expansion(uint64_t packed, uint64_t unpacked, fl_error *err);
/* Refuses a stream whose start announces a compression or archive that has no decoder. */
FL_MUST_USE bool fl_check_packing(fl_str start, fl_error *err);

/* For the compression that a stream's start announces; NULL if it announces none. */
fl_decoder *fl_decoder_for(fl_str start);
/* From `encoding` to UTF-8. */
fl_decoder *fl_decoder_from(const char *encoding, fl_error *err);

/* Takes bytes off `*in` and appends a bounded amount to `out`, also when it then fails. It needs
 * more input when it does neither. */
FL_MUST_USE bool fl_decoder_run(fl_decoder *decoder, fl_str *in, fl_buf *out, fl_error *err);
/* At the input's end, appends what an encoding held back in case an accent followed. */
void fl_decoder_flush(fl_decoder *decoder, fl_buf *out);
/* Checks that the stream may end here, with `unused` bytes that were not taken. */
FL_MUST_USE bool fl_decoder_finish(const fl_decoder *decoder, size_t unused, fl_error *err);
/* Accepts NULL. */
void fl_decoder_free(fl_decoder *decoder);

#endif
