/* Runs one shard of a plan's latest round. */
#include "io/staging.h"
#include "shard/round.h"
#include "shard/shard.h"
#include "shard/share.h"

/* The shard's folder appears when all of its partial results are in it. */
static bool save_partials(fl_pipeline *pipeline, const fl_plan *plan, fl_rounds *rounds,
                          const char *folder, fl_error *err)
{
    fl_staging *staging = fl_staging_open(folder, true, false, err);
    rounds->own_folder = staging ? fl_staging_path(staging) : NULL;
    bool ok = staging && fl_rehearse(pipeline, plan->folder, plan->shards, rounds, err) &&
              fl_staging_publish(staging, err);
    fl_staging_close(staging);
    return ok;
}

static bool run_round(fl_pipeline *pipeline, fl_plan *plan, fl_round *round, uint64_t index,
                      bool *was_done, fl_error *err)
{
    const char *folder = fl_round_output(plan, round, index);
    if ((*was_done = fl_plan_is_merged(plan) || fl_path_exists(folder)))
        return true;
    round->rounds.shard = index;
    return fl_round_load_cache(plan, round, fl_pipeline_cache(pipeline), err) &&
           (round->is_last
                ? fl_export_shard(pipeline,
                                  (fl_export_options){.shard = index, .shard_count = plan->shards},
                                  folder, err)
                : save_partials(pipeline, plan, &round->rounds, folder, err));
}

bool fl_shards_run(fl_pipeline *pipeline, const char *folder, uint64_t index, bool *was_done,
                   fl_error *err)
{
    fl_plan plan;
    fl_round round = {0};
    bool ok =
        fl_plan_open(folder, pipeline, &plan, err) &&
        (index < plan.shards ||
         fl_fail(err, FL_BAD_USAGE, "the plan's shards are 0 to %" PRIu64, plan.shards - 1)) &&
        fl_round_open(&plan, &round, err) &&
        run_round(pipeline, &plan, &round, index, was_done, err);
    fl_round_close(&round);
    fl_plan_close(&plan);
    return ok;
}
