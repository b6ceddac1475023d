/* What is costly to make and shared between runs and previews: open datasets, streams with
 * their counts, tokenizers. Threads may share it. It outlives everything made from it. */
#ifndef FL_STREAM_CACHE_H
#define FL_STREAM_CACHE_H

#include "dataset/dataset.h"
#include "recipe/recipe.h"
#include "stream/groundwork.h"

typedef struct fl_workspace fl_workspace;

FL_RETURNS_NONNULL fl_workspace *fl_workspace_new(void);
void fl_workspace_free(fl_workspace *workspace);

/* The dataset that the recipe's source names; opened once, and owned by the workspace. */
fl_dataset *fl_workspace_dataset(fl_workspace *workspace, const fl_recipe *recipe, fl_job *job,
                                 fl_error *err);

/* NULL outside a plan. */
fl_groundwork *fl_workspace_groundwork(const fl_workspace *workspace);
/* Takes it over, before any stream is made. */
void fl_workspace_set_groundwork(fl_workspace *workspace, fl_groundwork *groundwork);

/* How to share a reference-counted thing. Both calls must be safe on any thread. */
typedef struct {
    void (*ref)(void *thing);
    void (*unref)(void *thing);
    size_t keep; /* how many of the most recently used ones stay */
} fl_cache_type;

/* A new reference to the thing stored under `key`, or NULL. */
void *fl_workspace_find(fl_workspace *workspace, const fl_cache_type *type, fl_str key);
/* Takes a reference of its own. */
void fl_workspace_store(fl_workspace *workspace, const fl_cache_type *type, fl_str key,
                        void *thing);

#endif
