/* Writes a stream to one file, or in one pass to many. */
#ifndef FL_EXPORT_SINK_H
#define FL_EXPORT_SINK_H

#include "formats/writer.h"
#include "stream/pass.h"
#include "value/infer.h"

typedef struct {
    fl_selection rows; /* by the rows' `position`; zero takes them all */
    fl_output *output;
    fl_inference *seen; /* gains the rows, which the writer gives as JSON; or NULL */
    uint64_t written;   /* to `output`; set by the pass */
} fl_sink;

/* Only rows whose position lies from `first` up to `end` are written. UINT64_MAX is no end. */
typedef struct {
    fl_stream *numbered; /* the stream upstream that gave them their positions; NULL for all rows */
    uint64_t first, end;
} fl_sink_range;

typedef struct {
    const fl_writer_type *writer;
    const fl_write_options *options;
    bool is_last; /* as in fl_pass */
    bool samples; /* the sinks' `seen` need only a few rows of each chunk, and those with NaN */
    fl_sink_range range;
    /* Unless this is 0, a row that would take a file past it starts another. `next_piece` commits
     * the sink's output, and gives it a new one. */
    uint64_t piece_size;
    bool (*next_piece)(void *context, size_t sink, fl_error *err);
    void *context;
} fl_sink_format;

/* The caller commits the outputs. */
FL_MUST_USE bool fl_write_stream(fl_stream *stream, fl_sink *sinks, size_t count,
                                 const fl_sink_format *format, fl_job *job, fl_error *err);

#endif
