/* Makes a plan: every pass over all the rows is made once, here, and its result saved for the
 * shards. */
#include "io/output.h"
#include "io/staging.h"
#include "pipeline/output.h"
#include "pipeline/save.h"
#include "recipe/export_files.h"
#include "shard/plan_file.h"
#include "shard/run.h"
#include "shard/scripts.h"
#include "shard/shard.h"

enum { RECIPE, PLAN, SLURM, PARALLEL, CACHE, FILE_COUNT };

static bool write_folder(const char *folder, const fl_buf *texts, fl_error *err)
{
    static const char *const names[] = {[RECIPE] = (FL_RECIPE_FILE),
                                        [PLAN] = FL_PLAN_FILE,
                                        [SLURM] = "slurm.sh",
                                        [PARALLEL] = "parallel.sh",
                                        [CACHE] = FL_CACHE_FILE};
    fl_staging *staging = fl_staging_open(folder, true, false, err);
    fl_arena arena = {0};
    bool ok = staging != NULL;
    for (size_t i = 0; ok && i < FILE_COUNT; i++)
        ok = fl_file_write(fl_path_in(&arena, fl_staging_path(staging), names[i]),
                           fl_buf_view(&texts[i]), false, err);
    ok = ok && fl_staging_publish(staging, err);
    fl_staging_close(staging);
    fl_arena_free(&arena);
    return ok;
}

/* The rehearsal also finds the mistakes that would stop every shard. */
static bool plan_pinned(fl_pipeline *pipeline, const char *folder, uint64_t count,
                        const char *program, fl_error *err)
{
    const fl_recipe *recipe = fl_pipeline_recipe(pipeline);
    fl_buf texts[FILE_COUNT] = {{0}};
    cJSON *plan = cJSON_CreateObject();
    fl_recipe_write(recipe, folder, &texts[RECIPE]);
    cJSON_AddNumberToObject(plan, "version", fl_recipe_version(recipe));
    fl_document_add_count(plan, "shards", count);
    cJSON_AddStringToObject(plan, "recipe_sha256", fl_sha256_of(fl_buf_view(&texts[RECIPE])).hex);
    bool ok =
        fl_plan_add_inputs(plan, pipeline, folder, err) &&
        fl_export_shard(pipeline, (fl_export_options){.shard_count = count, .rehearses = true},
                        folder, err);
    if (ok) {
        fl_cache_save(fl_pipeline_cache(pipeline), &texts[CACHE]);
        cJSON_AddNumberToObject(plan, "cache_version", FL_CACHE_VERSION);
        cJSON_AddStringToObject(plan, "cache_sha256", fl_sha256_of(fl_buf_view(&texts[CACHE])).hex);
        fl_document_write(plan, &texts[PLAN]);
        bool runs_command = fl_recipe_command_within(recipe);
        fl_write_slurm_script(count, program, runs_command, &texts[SLURM]);
        fl_write_parallel_script(count, program, runs_command, &texts[PARALLEL]);
        ok = write_folder(folder, texts, err);
    }
    for (size_t i = 0; i < FILE_COUNT; i++)
        fl_buf_free(&texts[i]);
    cJSON_Delete(plan);
    return ok;
}

bool fl_shards_plan(fl_pipeline *pipeline, const char *folder, uint64_t count, const char *program,
                    fl_error *err)
{
    if (count < 1 || count > FL_MAX_SHARDS)
        return fl_fail(err, FL_BAD_USAGE, "give --shards, from 1 to %d", FL_MAX_SHARDS);
    if (fl_path_exists(folder))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; a plan needs a new folder", folder);
    if (FL_CONFIG(fl_pipeline_recipe(pipeline), output).assignments)
        return fl_fail(err, FL_BAD_USAGE, "--assignments cannot be sharded");
    fl_cache_begin_saving(fl_pipeline_cache(pipeline));
    fl_recipe *recipe = fl_pipeline_pin(pipeline, err);
    if (!recipe)
        return false;
    fl_recipe_unset(&recipe, FL_OPT(output, output));
    fl_recipe_set_flag(&recipe, FL_OPT(output, folder));
    fl_pipeline *pinned = fl_pipeline_open_beside(pipeline, recipe);
    bool ok = plan_pinned(pinned, folder, count, program, err);
    fl_pipeline_close(pinned);
    fl_recipe_unref(recipe);
    return ok;
}
