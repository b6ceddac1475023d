/* --patch, which applies a review's edits to the source. */
#ifndef FL_STAGE_SOURCE_PATCH_H
#define FL_STAGE_SOURCE_PATCH_H

#include "patch/edits.h"
#include "stage/stage.h"

typedef struct {
    const char *patch, *id;
    bool skip_stale;
} fl_patch_config;

extern const fl_stage_type fl_patch_stage;

/* Holds the fl_patch, as the cache first saw its file. Returns a new reference. */
fl_result *fl_read_patch(const char *path, fl_cache *cache, fl_error *err);
/* The field that the patch's ids are values of. */
const char *fl_id_field(const fl_patch_config *config, const fl_patch *patch);
/* What a line's `subset` is compared with: the sheet that is read, or else the folder's subset, or
 * NULL. `source` may be NULL. */
const char *fl_subset_name(const fl_dataset *dataset, const fl_source *source);
/* Holds an fl_matches (matching.h), which borrows nothing. Returns a new reference. */
fl_result *fl_bind_matches(const fl_patch_config *config, fl_binding *binding, fl_error *err);

#endif
