/* A plan's folder, and its plan.json: how many shards there are, and what must not change under
 * them. */
#ifndef FL_SHARD_PLAN_FILE_H
#define FL_SHARD_PLAN_FILE_H

#include "dataset/folder/export_names.h"
#include "export/export.h"
#include "io/document.h"
#include "recipe/recipe_file.h"

#define FL_PLAN_VERSION FL_RECIPE_VERSION
#define FL_MAX_SHARDS 99999
/* The saved cache; and what release 0.1 called it, whose form is not read. */
#define FL_CACHE_FILE "passes.bin"
#define FL_OLD_CACHE_FILE "groundwork.bin"

/* Adds the fingerprints of all that the recipe reads to a plan that will be at `folder`. */
FL_MUST_USE bool fl_plan_add_inputs(cJSON *document, fl_pipeline *pipeline, const char *folder,
                                    fl_error *err);

typedef struct {
    const char *folder;
    cJSON *document;
    uint64_t shards;
    fl_arena arena;
} fl_plan;

/* Fails if the plan is stale. Close it after a failure too. */
FL_MUST_USE bool fl_plan_open(const char *folder, fl_pipeline *pipeline, fl_plan *out,
                              fl_error *err);
void fl_plan_close(fl_plan *plan);
FL_MUST_USE bool fl_plan_fail_stale(const fl_plan *plan, const char *changed, fl_error *err);

const char *fl_plan_shard_folder(fl_plan *plan, uint64_t shard);
bool fl_plan_is_merged(fl_plan *plan);

#endif
