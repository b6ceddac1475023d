#include "shard/share.h"

#include "pipeline/output.h"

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
