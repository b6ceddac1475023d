/* Runs a stream's operators, chunk by chunk, for a pass. */
#ifndef FL_SRC_STREAM_EXECUTOR_H
#define FL_SRC_STREAM_EXECUTOR_H

#include "stream/pass_type.h"
#include "stream/stream_internal.h"

/* The pass sees the rows of just these chunks. */
FL_MUST_USE bool fl_execute(fl_stream *stream, const fl_pass *pass, fl_chunk_range chunks,
                            fl_job *job, fl_error *err);

#endif
