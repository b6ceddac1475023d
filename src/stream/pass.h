/* The commonest kind of sweep: each row adds bytes to its thread's buffer, and the buffers are
 * taken in order. */
#ifndef FL_STREAM_PASS_H
#define FL_STREAM_PASS_H

#include "stream/stream_internal.h"

typedef struct {
    const char *activity;
    fl_projection fields;
    void *context;
    /* On any thread. `arena` lasts for the call. */
    bool (*add)(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err);
    /* On one thread at a time. */
    bool (*take)(void *context, fl_str bytes, fl_error *err);
} fl_byte_pass;

FL_MUST_USE bool fl_byte_pass_run(fl_stream *stream, const fl_byte_pass *collector, fl_job *job,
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
/* Whether fl_exact_schema has its answer at hand; else it reads every field of every row. */
bool fl_schema_is_known(fl_stream *const *streams, size_t count);
/* The schema that covers every row of the streams. It is in `arena`, or is the first stream's. */
const fl_schema *fl_exact_schema(fl_stream *const *streams, size_t count, fl_job *job,
                                 fl_arena *arena, fl_error *err);

#endif
