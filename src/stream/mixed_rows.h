/* Reads a mixture's rows, for the executor. */
#ifndef FL_STREAM_MIXED_ROWS_H
#define FL_STREAM_MIXED_ROWS_H

#include "stream/stream_internal.h"

/* A thread's place in each input. */
typedef struct fl_mix_reader fl_mix_reader;

FL_RETURNS_NONNULL fl_mix_reader *fl_mix_reader_open(fl_mixing *mixing, fl_projection wanted);
/* The row lives in `arena`, and in the reader until its next read. */
FL_MUST_USE bool fl_mix_read(fl_mix_reader *reader, uint64_t position, fl_arena *arena, fl_row *out,
                             fl_error *err);
/* Accepts NULL. */
void fl_mix_reader_close(fl_mix_reader *reader);

/* Appends where a row of the mixture came from, for a message. */
void fl_mix_locate(const fl_mixing *mixing, const fl_row *row, fl_buf *out);

#endif
