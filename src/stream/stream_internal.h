/* What a stream is made of. Its chunks are those of its base: the nearest source or reordering
 * upstream. Each later link turns a chunk's rows into others, so threads can take a chunk each. */
#ifndef FL_STREAM_STREAM_INTERNAL_H
#define FL_STREAM_STREAM_INTERNAL_H

#include <pthread.h>
#include <stdatomic.h>

#include "io/spool.h"
#include "stage/stage.h"

typedef enum { FL_LINK_SOURCE, FL_LINK_REORDER, FL_LINK_MAP, FL_LINK_PICK } fl_link_kind;

/* The rows in a chunk of a reordering. */
#define FL_REORDER_CHUNK 256

typedef struct {
    uint64_t offset, size; /* no size until it is stored */
} fl_stored_row;

struct fl_stream {
    atomic_uint references;
    uint64_t id;
    fl_link_kind kind;
    fl_stream *input;
    fl_source *source;
    const fl_schema *schema;
    bool schema_is_exact;
    fl_stage *stage;
    fl_stream *lender; /* the link that owns the stage, or NULL if this one does */
    fl_selection selection;
    char *reason;
    /* The link whose counts are also this one's: itself, unless it gives one row for each. */
    fl_stream *counter;

    pthread_mutex_t lock;  /* over these three */
    FL_VEC(uint64_t) ends; /* by chunk: the rows up to its end */
    bool complete;
    fl_row_counts counts; /* of this link alone, over those chunks */

    /* A reordering reads the rows that a sweep needs, in their old order, into a spool. */
    pthread_mutex_t storing;
    fl_spool spool;
    fl_stored_row *stored; /* by input position; NULL until some are stored */
    bool is_all_stored;
};

/* Whether a source's positions are its row numbers, so that counting decodes nothing. */
static inline bool fl_stream_is_indexed(const fl_stream *stream)
{
    return stream->kind == FL_LINK_SOURCE && !fl_source_skips_bad_rows(stream->source);
}

/* The position of a chunk's first row. All chunks before it have been counted. */
uint64_t fl_stream_chunk_start(fl_stream *stream, size_t chunk);
/* The chunk that holds a position which has been counted. */
size_t fl_stream_chunk_at(fl_stream *stream, uint64_t position);
/* Stores the count and tally of the next uncounted chunk; one that is counted is ignored. */
void fl_stream_record(fl_stream *link, size_t chunk, uint64_t rows, const fl_row_counts *counts,
                      bool past_end);
/* A sweep over `count` chunks from `first`, or all from there for SIZE_MAX. */
FL_MUST_USE bool fl_sweep_chunks(fl_stream *stream, const fl_pass *sweep, size_t first,
                                 size_t count, fl_job *job, fl_error *err);
/* Whether a pick is known to take no row of the chunk. */
static inline bool fl_pick_skips(const fl_stream *pick, size_t chunk)
{
    return chunk >= pick->ends.count ||
           pick->ends.items[chunk] == (chunk ? pick->ends.items[chunk - 1] : 0);
}

/* Spools the chunks of a reordering that a later `pick` takes from, or all if that is NULL. */
FL_MUST_USE bool fl_reorder_store(fl_stream *stream, const fl_stream *pick, fl_job *job,
                                  fl_error *err);
/* The row at `position` of a stored reordering. It lives in `arena` and in `bytes`. */
FL_MUST_USE bool fl_reorder_read(fl_stream *stream, uint64_t position, const fl_projection *wanted,
                                 fl_buf *bytes, fl_arena *arena, fl_row *out, fl_error *err);

#endif
