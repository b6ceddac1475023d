/* One reading of a stream's rows on the job's threads. Each thread fills a partial result from one
 * chunk's rows, and the partials are merged in order, so the result does not depend on the threads.
 * To keep a pass's result, make it inside fl_cache_get. */
#ifndef FL_STREAM_PASS_H
#define FL_STREAM_PASS_H

#include "stream/pass_type.h"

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

/* Borrows the byte pass. Its partials are of fl_buf. */
fl_pass fl_pass_of_bytes(const fl_byte_pass *pass);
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
