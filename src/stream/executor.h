/* Runs a stream's operators, chunk by chunk, for a pass. */
#ifndef FL_STREAM_EXECUTOR_H
#define FL_STREAM_EXECUTOR_H

#include "stream/pass_type.h"
#include "stream/stream_internal.h"

/* The pass sees the rows of just these chunks. */
FL_MUST_USE bool fl_execute(fl_stream *stream, const fl_pass *pass, fl_chunk_range chunks,
                            fl_job *job, fl_error *err);

/* Is told, in order, what each link with an index of its own did with each chunk. The result is
 * NULL if there is no such chunk. */
typedef struct {
    void (*note)(void *context, const fl_stream *link, size_t chunk, const fl_chunk_result *result);
    void *context;
} fl_chunk_watcher;

FL_MUST_USE bool fl_execute_watched(fl_stream *stream, const fl_pass *pass, fl_chunk_range chunks,
                                    fl_chunk_watcher watcher, fl_job *job, fl_error *err);

/* A gather that refuses no group can be counted from the lengths of its input's rows alone. */
uint32_t fl_gather_length(const fl_stream *gather, const fl_row *row);
/* `lengths` are varints, for all the rows. The input has been counted. */
void fl_count_by_lengths(fl_stream *gather, fl_str lengths);

#endif
