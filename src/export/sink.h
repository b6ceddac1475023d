/* Writes a stream to one file, or in one pass to many. */
#ifndef FL_EXPORT_SINK_H
#define FL_EXPORT_SINK_H

#include "formats/writer.h"
#include "stream/stream_internal.h"
#include "value/infer.h"

typedef struct {
    const fl_selection *rows; /* by the rows' `position`; NULL takes them all */
    fl_output *output;
    fl_row_counts *counts; /* gains what the gather stage leaves out */
    fl_inference *seen;    /* gains the rows, which the writer encodes as JSON; or NULL */
    uint64_t written;      /* set by the pass */
} fl_sink;

typedef struct {
    const fl_writer_type *writer;
    const fl_write_options *options;
    const fl_stage *gather; /* or NULL */
    bool is_last;           /* as in fl_pass */
    /* For a shard with a gather stage, which has to start from the first row: what is complete
     * before this position is not written, and nor is what is incomplete if the stream is cut. */
    uint64_t first_position;
    bool is_cut;
    bool samples; /* the sinks' `seen` need only a few rows of each chunk, and those with NaN */
} fl_sink_format;

/* The caller commits the outputs. */
FL_MUST_USE bool fl_write_stream(fl_stream *stream, fl_sink *sinks, size_t count,
                                 const fl_sink_format *format, fl_job *job, fl_error *err);

#endif
