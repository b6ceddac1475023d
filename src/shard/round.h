/* What a plan has found so far. A plan in rounds has a folder for each, which appears whole with
 * the cache that its shards start from. In the last round they write their rows. */
#ifndef FL_SHARD_ROUND_H
#define FL_SHARD_ROUND_H

#include "shard/plan_file.h"
#include "stream/rounds/rounds.h"

#define FL_ROUNDS_FOLDER "rounds"

typedef struct {
    fl_rounds rounds;
    bool is_last;       /* as is the only round of any other plan */
    const char *folder; /* of the saved cache */
    cJSON *own;         /* round.json, or NULL */
    const cJSON *facts; /* that, or else plan.json */
} fl_round;

/* The latest round. Close it after a failure too. */
FL_MUST_USE bool fl_round_open(fl_plan *plan, fl_round *out, fl_error *err);
void fl_round_close(fl_round *round);
/* The folder that a shard makes in this round. */
const char *fl_round_output(fl_plan *plan, const fl_round *round, uint64_t shard);
/* Without a saved cache that it can read, a process makes the passes itself, with the same results.
 */
FL_MUST_USE bool fl_round_load_cache(fl_plan *plan, const fl_round *round, fl_cache *cache,
                                     fl_error *err);
/* Saves the cache in `folder`, and adds to `facts` what tells it from any other. */
FL_MUST_USE bool fl_save_cache(fl_cache *cache, const char *folder, cJSON *facts, fl_error *err);

/* Goes through the export of the plan in `folder`, writing no rows, until a round is due or all is
 * known. `rounds` may be NULL. */
FL_MUST_USE bool fl_rehearse(fl_pipeline *pipeline, const char *folder, uint64_t shards,
                             fl_rounds *rounds, fl_error *err);
/* Starts round `rounds->round` from where such a rehearsal has ended. */
FL_MUST_USE bool fl_round_begin(const fl_rounds *rounds, fl_cache *cache, fl_error *err);
/* Joins what the shards of a round have saved, and starts the next. */
FL_MUST_USE bool fl_round_finish(fl_plan *plan, fl_round *round, fl_pipeline *pipeline,
                                 fl_error *err);

#endif
