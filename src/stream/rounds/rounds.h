/* Work on all the rows that a plan's shards divide between them.
 *
 * Every process of such a plan starts the same export from the same saved cache, so each comes to
 * the same missing result. A shard then saves its partial result and stops. The merge stops there
 * too, until a round has saved them all. Then it joins them, caches the result, and goes on. */
#ifndef FL_STREAM_ROUNDS_ROUNDS_H
#define FL_STREAM_ROUNDS_ROUNDS_H

#include "base/arena.h"
#include "base/job.h"
#include "base/tables/key.h"
#include "io/partial_file.h"

typedef struct fl_cache fl_cache;

typedef struct {
    const char *folder; /* which has one for each round, and in that one for each shard */
    uint64_t round;     /* those before it are finished */
    uint64_t shards;

    uint64_t shard;
    const char *own_folder; /* where that shard saves; NULL in a process that is no shard */

    bool is_due;     /* a result is missing */
    bool is_waiting; /* the work at hand needs that result */
    fl_key first_missing;
    bool is_making;
} fl_rounds;

/* The cache borrows the rounds, which are for one thread. NULL ends them. */
void fl_cache_set_rounds(fl_cache *cache, fl_rounds *rounds);
/* NULL if work is to be done in this process alone. Accepts NULL. */
fl_rounds *fl_cache_rounds(const fl_cache *cache);

FL_RETURNS_NONNULL const char *fl_round_folder(const fl_rounds *rounds, uint64_t round,
                                               fl_arena *arena);
FL_RETURNS_NONNULL const char *fl_round_shard_folder(const fl_rounds *rounds, uint64_t round,
                                                     uint64_t shard, fl_arena *arena);

/* Where a shard's run of `count` things starts. */
static inline uint64_t fl_share_start(const fl_rounds *rounds, uint64_t shard, uint64_t count)
{
    return count * shard / rounds->shards;
}

/* Makes the partial result of `rounds->shard`. */
typedef bool fl_partial_maker(void *context, fl_partial_writer *out, fl_error *err);

/* True if every shard's partial result is saved. Else a shard saves its own, and the work stops. */
FL_MUST_USE bool fl_rounds_ask(fl_rounds *rounds, fl_key key, size_t sections,
                               fl_partial_maker *make, void *context, fl_error *err);
/* Stops the work if it waits for a round, since what is joined now would be lost. */
FL_MUST_USE bool fl_rounds_may_join(const fl_rounds *rounds, fl_error *err);
/* Whether a failure only says that a round is due. The caller may then ask for other results that
 * the same round can make, and must fail in the end. Accepts NULL rounds. */
bool fl_rounds_have_stopped(const fl_rounds *rounds, const fl_job *job, const fl_error *err);

/* The same, for a caller that turns to work whose results do not depend on the missing one, and are
 * cached by themselves. It must end with fl_rounds_stop. */
bool fl_rounds_set_aside(fl_rounds *rounds, const fl_job *job, const fl_error *err);
/* Gives false. */
bool fl_rounds_stop(fl_rounds *rounds, fl_error *err);

/* What a shard saved in an earlier round; NULL on failure. */
fl_partial_reader *fl_rounds_open(const fl_rounds *rounds, fl_key key, uint64_t shard,
                                  fl_error *err);
/* Gives `take` each block of that section, shard by shard. */
FL_MUST_USE bool fl_rounds_read(const fl_rounds *rounds, fl_key key, size_t section,
                                fl_block_taker *take, void *context, fl_job *job, fl_error *err);
/* Appends them all to `out`. */
FL_MUST_USE bool fl_rounds_gather(const fl_rounds *rounds, fl_key key, size_t section, fl_buf *out,
                                  fl_job *job, fl_error *err);

#endif
