/* Finds the very rows that a stream's counts say were left out. */
#ifndef FL_STREAM_ACCOUNTING_LEFT_OUT_H
#define FL_STREAM_ACCOUNTING_LEFT_OUT_H

#include "stream/stream.h"

typedef struct {
    const fl_row *row;   /* as it came to what left it out; null if it cannot be read */
    const char *reason;  /* as in fl_row_count */
    const char *problem; /* the message for a bad row, or NULL */
    const char *input;   /* of a mixture, if the row is that input's; or NULL */
} fl_left_row;

typedef struct {
    void *context;
    /* On any thread, a row's bytes; then, on one thread at a time and in order, those of many. */
    void (*put)(const fl_left_row *left, fl_buf *out);
    bool (*take)(void *context, fl_str bytes, fl_error *err);
    fl_job *job;
} fl_left_out_reader;

/* Those left out after `upstream`, which is NULL or what one stage or several were applied to.
 * Groups that a gather refuses are no rows of the source, and are not among them. */
FL_MUST_USE bool fl_read_left_out(fl_stream *stream, fl_stream *upstream,
                                  const fl_left_out_reader *reader, fl_error *err);
/* The same for rows that are known: these positions of the stream. Takes over `*positions`. */
FL_MUST_USE bool fl_read_as_left_out(fl_stream *stream, fl_selection *positions, const char *reason,
                                     const fl_left_out_reader *reader, fl_error *err);

#endif
