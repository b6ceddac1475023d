/* Makes a plan: every pass over all the rows is made once, here, and its result saved for the
 * shards. In rounds, it stops at the first such pass. */
#include <stdlib.h>

#include "io/output.h"
#include "io/staging.h"
#include "pipeline/output.h"
#include "pipeline/save.h"
#include "recipe/export_files.h"
#include "shard/round.h"
#include "shard/scripts.h"
#include "shard/shard.h"

enum { RECIPE, PLAN, SLURM, PARALLEL, FILE_COUNT };

static bool write_texts(const char *folder, const fl_buf *texts, fl_error *err)
{
    static const char *const names[] = {[RECIPE] = (FL_RECIPE_FILE),
                                        [PLAN] = FL_PLAN_FILE,
                                        [SLURM] = "slurm.sh",
                                        [PARALLEL] = "parallel.sh"};
    fl_arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < FILE_COUNT; i++)
        ok =
            fl_file_write(fl_path_in(&arena, folder, names[i]), fl_buf_view(&texts[i]), false, err);
    fl_arena_free(&arena);
    return ok;
}

/* `rounds` may be NULL. */
static bool write_folder(const char *folder, fl_cache *cache, fl_rounds *rounds, cJSON *plan,
                         fl_buf *texts, fl_error *err)
{
    fl_staging *staging = fl_staging_open(folder, true, false, err);
    if (!staging)
        return false;
    const char *path = fl_staging_path(staging);
    char *inner = fl_path_join(path, FL_ROUNDS_FOLDER);
    if (rounds) {
        rounds->folder = inner;
        cJSON_AddTrueToObject(plan, "rounds");
    }
    bool ok = rounds ? fl_round_begin(rounds, cache, err) : fl_save_cache(cache, path, plan, err);
    fl_document_write(plan, &texts[PLAN]);
    ok = ok && write_texts(path, texts, err) && fl_staging_publish(staging, err);
    free(inner);
    fl_staging_close(staging);
    return ok;
}

/* The rehearsal also finds the mistakes that would stop every shard. */
static bool plan_pinned(fl_pipeline *pipeline, const char *folder, fl_plan_options options,
                        fl_error *err)
{
    const fl_recipe *recipe = fl_pipeline_recipe(pipeline);
    fl_rounds first = {.shards = options.shards}, *rounds = options.in_rounds ? &first : NULL;
    fl_buf texts[FILE_COUNT] = {{0}};
    cJSON *plan = cJSON_CreateObject();
    /* The plan writes that file itself, and the merged folder's recipe must not write it again. */
    fl_recipe *saved = fl_recipe_ref(recipe);
    fl_recipe_unset(&saved, FL_OPT(output, left_out));
    fl_recipe_write(saved, folder, &texts[RECIPE]);
    fl_recipe_unref(saved);
    cJSON_AddNumberToObject(plan, "version", fl_recipe_version(recipe));
    fl_document_add_count(plan, "shards", options.shards);
    cJSON_AddStringToObject(plan, "recipe_sha256", fl_sha256_of(fl_buf_view(&texts[RECIPE])).hex);
    bool runs_command = fl_recipe_command_within(recipe);
    fl_write_slurm_script(options, runs_command, &texts[SLURM]);
    fl_write_parallel_script(options, runs_command, &texts[PARALLEL]);
    bool ok = fl_plan_add_inputs(plan, pipeline, folder, err) &&
              fl_rehearse(pipeline, folder, options.shards, rounds, err) &&
              write_folder(folder, fl_pipeline_cache(pipeline), rounds, plan, texts, err);
    for (size_t i = 0; i < FILE_COUNT; i++)
        fl_buf_free(&texts[i]);
    cJSON_Delete(plan);
    return ok;
}

bool fl_shards_plan(fl_pipeline *pipeline, const char *folder, fl_plan_options options,
                    fl_error *err)
{
    if (options.shards < 1 || options.shards > FL_MAX_SHARDS)
        return fl_fail(err, FL_BAD_USAGE, "give --shards, from 1 to %d", FL_MAX_SHARDS);
    if (fl_path_exists(folder))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; a plan needs a new folder", folder);
    if (FL_CONFIG(fl_pipeline_recipe(pipeline), output).assignments)
        return fl_fail(err, FL_BAD_USAGE, "--assignments cannot be sharded");
    if (options.in_rounds && FL_CONFIG(fl_pipeline_recipe(pipeline), output).left_out)
        return fl_fail(
            err, FL_BAD_USAGE,
            "--left-out reads all the rows on one machine; plan without --rounds for it");
    fl_cache_begin_saving(fl_pipeline_cache(pipeline));
    fl_recipe *recipe = fl_pipeline_pin(pipeline, err);
    if (!recipe)
        return false;
    fl_recipe_unset(&recipe, FL_OPT(output, output));
    fl_recipe_set_flag(&recipe, FL_OPT(output, folder));
    fl_pipeline *pinned = fl_pipeline_open_beside(pipeline, recipe);
    bool ok = plan_pinned(pinned, folder, options, err);
    fl_pipeline_close(pinned);
    fl_recipe_unref(recipe);
    return ok;
}
