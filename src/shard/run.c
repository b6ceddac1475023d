#include "shard/run.h"

#include "io/input.h"
#include "pipeline/output.h"
#include "shard/plan_file.h"
#include "shard/shard.h"

static bool export_share(fl_pipeline *pipeline, void *options, fl_error *err)
{
    fl_export_report report = {0};
    bool ok = fl_export(pipeline, *(fl_export_options *)options, &report, err);
    fl_export_report_free(&report);
    return ok;
}

bool fl_export_shard(fl_pipeline *pipeline, fl_export_options options, const char *folder,
                     fl_error *err)
{
    fl_recipe *recipe = fl_recipe_ref(fl_pipeline_recipe(pipeline));
    fl_pipeline *own = fl_recipe_set(&recipe, FL_OPT(output, output), folder, err)
                           ? fl_pipeline_open_beside(pipeline, recipe)
                           : NULL;
    bool ok = own && fl_pipeline_run(own, export_share, &options, err);
    fl_pipeline_close(own);
    fl_recipe_unref(recipe);
    return ok;
}

/* Without it a shard makes the passes itself, with the same results. */
static bool load_cache(fl_plan *plan, fl_cache *cache, fl_error *err)
{
    const char *path = fl_path_in(&plan->arena, plan->folder, FL_CACHE_FILE);
    if (cJSON_GetNumberValue(fl_document_get(plan->document, "cache_version")) !=
            FL_CACHE_VERSION ||
        !fl_path_exists(path))
        return true;
    fl_input *input = fl_input_open(path, NULL, err);
    fl_buf bytes = {0};
    uint64_t size;
    bool ok =
        input && ((fl_input_size(input, &size, err) &&
                   fl_input_read(input, 0, fl_buf_reserve(&bytes, size), size, &bytes.len, err)) ||
                  fl_context(err, "%s", path));
    ok = ok &&
         (fl_str_is(fl_cstr(fl_sha256_of(fl_buf_view(&bytes)).hex),
                    fl_document_text(plan->document, "cache_sha256")) ||
          fl_plan_fail_stale(plan, FL_CACHE_FILE, err)) &&
         fl_cache_load(cache, &bytes, err);
    fl_input_close(input);
    fl_buf_free(&bytes);
    return ok;
}

bool fl_shards_run(fl_pipeline *pipeline, const char *folder, uint64_t index, bool *was_done,
                   fl_error *err)
{
    fl_plan plan;
    bool ok = fl_plan_open(folder, pipeline, &plan, err) &&
              (index < plan.shards ||
               fl_fail(err, FL_BAD_USAGE, "the plan's shards are 0 to %" PRIu64, plan.shards - 1));
    if (ok && !(*was_done =
                    fl_plan_is_merged(&plan) || fl_path_exists(fl_plan_shard_folder(&plan, index))))
        ok = load_cache(&plan, fl_pipeline_cache(pipeline), err) &&
             fl_export_shard(pipeline,
                             (fl_export_options){.shard = index, .shard_count = plan.shards},
                             fl_plan_shard_folder(&plan, index), err);
    fl_plan_close(&plan);
    return ok;
}
