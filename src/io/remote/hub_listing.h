/* The files of a commit, in the form that huggingface_hub keeps them: an object with `size`,
 * `blob_id` and perhaps `lfs_sha256` for each path. */
#ifndef FL_IO_REMOTE_HUB_LISTING_H
#define FL_IO_REMOTE_HUB_LISTING_H

#include "io/remote/tree.h"

/* Adds a page of the hub's answer. */
FL_MUST_USE bool fl_hub_listing_add(cJSON *files, fl_str page, fl_error *err);
/* Gives the tree those that are inside its root. Fails on a path that could lead out of a cache. */
FL_MUST_USE bool fl_hub_listing_read(fl_tree *tree, const cJSON *files, fl_error *err);
/* The same from the cache; false if it has no listing of the tree's commit. */
bool fl_hub_listing_load(fl_tree *tree, const fl_hub_cache *cache);
void fl_hub_listing_save(const fl_hub_cache *cache, const char *commit, cJSON *files);
/* Gives the tree the files of a cached folder. */
FL_MUST_USE bool fl_hub_listing_of_snapshot(fl_tree *tree, const char *folder, fl_error *err);

#endif
