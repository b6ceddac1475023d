/* One reading of a stream's rows on the job's threads. Each thread fills a partial result from one
 * chunk's rows, and the partials are merged in order, so the result does not depend on the threads.
 * To keep a pass's result, make it inside fl_cache_get. */
#ifndef FL_STREAM_PASS_H
#define FL_STREAM_PASS_H

#include "stream/stream.h"

/* What the operators after a dry run's origin made of one of its rows. */
typedef struct {
    const fl_row_counts *counts;
    const fl_error *failure; /* or NULL */
} fl_row_outcome;

/* Each function is optional. */
typedef struct {
    const char *activity; /* for the progress bar; a string literal */
    fl_projection reads;
    void *context;
    bool is_last; /* nothing reads the source afterwards, so a pipe's bytes need not be kept */

    void *(*open)(void *context);
    /* `row` and `arena` last for this call. An error gains the row's file and line. */
    bool (*add)(void *context, void *partial, const fl_row *row, fl_arena *arena, fl_error *err);
    /* Moves the partial's contents out and leaves it ready for another chunk. */
    bool (*merge)(void *context, void *partial, bool *enough, fl_error *err);
    void (*close)(void *context, void *partial);

    /* The trace that the operators are to fill. */
    fl_trace *(*trace)(void *partial);
    /* A dry run names a stream upstream, with only maps after it. It is told the outcome of each of
     * that stream's rows, and goes on past those that fail. */
    const fl_stream *origin;
    void (*add_outcome)(void *partial, fl_row_outcome outcome);

    bool takes_arrays; /* see value/array.h; any other pass is given lists in their place */
    /* For slow work that depends on the chunks before. After a chunk's last `add`, `take_turn` runs
     * in order and `resume` on any number of threads at once. Both may run beside the `merge` of an
     * earlier chunk, and on a chunk that is never merged since the pass has stopped. */
    void (*take_turn)(void *context, void *partial);
    void (*resume)(void *context, void *partial);
} fl_pass;

/* A pass that reaches the end also counts the stream. */
FL_MUST_USE bool fl_pass_run(fl_stream *stream, const fl_pass *pass, fl_job *job, fl_error *err);
/* Reads just the chunks that hold positions `first` up to `end` of `upstream`, which has been
 * counted. With UINT64_MAX it reads to the end. */
FL_MUST_USE bool fl_pass_run_range(fl_stream *stream, const fl_pass *pass, fl_stream *upstream,
                                   uint64_t first, uint64_t end, fl_job *job, fl_error *err);

/* The commonest kind of pass: each row adds bytes to its thread's buffer, and the buffers are taken
 * in order. */
typedef struct {
    const char *activity;
    fl_projection reads;
    void *context;
    /* On any thread. `arena` lasts for the call. */
    bool (*add)(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err);
    /* On one thread at a time. */
    bool (*take)(void *context, fl_str bytes, fl_error *err);
} fl_byte_pass;

FL_MUST_USE bool fl_byte_pass_run(fl_stream *stream, const fl_byte_pass *pass, fl_job *job,
                                  fl_error *err);

/* In this machine's byte order. */
static inline void fl_put_word(fl_buf *out, uint64_t word)
{
    fl_buf_add(out, &word, sizeof word);
}

static inline uint64_t fl_take_word(fl_str *bytes)
{
    uint64_t word;
    memcpy(&word, bytes->ptr, sizeof word);
    *bytes = fl_str_from(*bytes, sizeof word);
    return word;
}

/* A value, which borrows from the bytes when it is taken. */
void fl_put_value(fl_buf *out, fl_value value);
fl_value fl_take_value(fl_str *bytes, fl_arena *arena);

/* The source's row number of each position, on the heap; NULL on failure. */
uint64_t *fl_source_numbers(fl_stream *stream, fl_job *job, fl_error *err);

#endif
