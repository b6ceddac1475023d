/* One export as many independent processes. A plan is a folder with the pinned recipe, the inputs'
 * fingerprints and the cached results of every global pass. Each shard writes its own range of each
 * split into a folder that appears whole. */
#ifndef FL_SHARD_SHARD_H
#define FL_SHARD_SHARD_H

#include "export/export.h"

/* `program` is what the scripts run. */
FL_MUST_USE bool fl_shards_plan(fl_pipeline *pipeline, const char *folder, uint64_t count,
                                const char *program, fl_error *err);
/* `*was_done` if there was nothing left to do. */
FL_MUST_USE bool fl_shards_run(fl_pipeline *pipeline, const char *folder, uint64_t index,
                               bool *was_done, fl_error *err);
/* Moves the shards' files into the folder, and writes its card and last its manifest. */
FL_MUST_USE bool fl_shards_merge(fl_pipeline *pipeline, const char *folder,
                                 fl_export_report *report, fl_error *err);

#endif
