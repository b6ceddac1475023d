/* Passes that a plan's shards make together, each over its own run of chunks; see rounds.h. Outside
 * such a plan they are ordinary passes. Their results must end in the cache, in a form that it can
 * save, or else every later round would join them again. */
#ifndef FL_STREAM_ROUNDS_SHARED_PASS_H
#define FL_STREAM_ROUNDS_SHARED_PASS_H

#include "stream/pass.h"
#include "stream/rounds/rounds.h"

typedef struct {
    fl_key key; /* of all that the partials depend on, but for the stream and the activity */
    /* In a shard, stands in for the pass's `merge`: moves one chunk's partial into bytes. Both are
     * optional. */
    bool (*save)(void *context, void *partial, fl_buf *out, fl_error *err);
    /* Merges such bytes, chunk by chunk. It is not given empty ones. */
    fl_block_taker *take;
} fl_sharing;

FL_MUST_USE bool fl_pass_share(fl_stream *stream, const fl_pass *pass, fl_sharing sharing,
                               fl_job *job, fl_error *err);
/* A shard takes its own bytes too if `add` looks at what has been taken, to send less. */
FL_MUST_USE bool fl_byte_pass_share(fl_stream *stream, const fl_byte_pass *pass, fl_key key,
                                    bool shard_takes_too, fl_job *job, fl_error *err);

/* Counts a link that has an index of its own, or does nothing if the shards cannot help. */
FL_MUST_USE bool fl_share_counting(fl_stream *link, fl_job *job, fl_error *err);

/* The rest is for work of several rounds, of which a pass is the first. */

/* The rounds that can share a pass over the stream, or NULL. */
fl_rounds *fl_stream_rounds(fl_stream *stream);
/* Finds the source's chunks, which is not shared. Call it before asking for the pass. */
FL_MUST_USE bool fl_stream_find_chunks(fl_stream *stream, fl_job *job, fl_error *err);
/* Runs the pass on this shard's chunks, and appends how many rows each link gave in them. */
FL_MUST_USE bool fl_byte_pass_run_own(fl_stream *stream, const fl_byte_pass *pass,
                                      const fl_rounds *rounds, fl_buf *counts, fl_job *job,
                                      fl_error *err);
/* Counts the stream by that section of the shards' results, which holds those counts. */
FL_MUST_USE bool fl_stream_join_counts(fl_stream *stream, const fl_rounds *rounds, fl_key key,
                                       size_t section, fl_job *job, fl_error *err);

#endif
