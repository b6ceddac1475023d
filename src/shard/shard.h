/* One export as many independent processes. A plan is a folder with the pinned recipe, the inputs'
 * fingerprints and the cached results of every global pass. Each shard writes its own range of each
 * split into a folder that appears whole. */
#ifndef FL_SHARD_SHARD_H
#define FL_SHARD_SHARD_H

#include "export/export.h"

typedef struct {
    uint64_t shards;
    bool in_rounds;      /* the shards make the global passes too */
    const char *program; /* what the scripts run */
} fl_plan_options;

typedef struct {
    uint64_t number; /* counted from 1; 0 if none is due */
    bool is_last;
} fl_next_round;

FL_MUST_USE bool fl_shards_plan(fl_pipeline *pipeline, const char *folder, fl_plan_options options,
                                fl_error *err);
/* `*was_done` if there was nothing left to do. */
FL_MUST_USE bool fl_shards_run(fl_pipeline *pipeline, const char *folder, uint64_t index,
                               bool *was_done, fl_error *err);
/* Moves the shards' files into the folder, and writes its card and last its manifest. After any
 * round but the last it joins their partial results instead. */
FL_MUST_USE bool fl_shards_merge(fl_pipeline *pipeline, const char *folder,
                                 fl_export_report *report, fl_next_round *next, fl_error *err);

#endif
