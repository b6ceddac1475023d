/* Compares two versions of a dataset, split by split. Either may be a recipe. */
#ifndef FL_INSPECT_DIFF_VERSIONS_H
#define FL_INSPECT_DIFF_VERSIONS_H

#include "inspect/diff/diff.h"
#include "pipeline/pipeline.h"

typedef struct {
    const char *name;
    fl_recipe *recipe;
} fl_version;

typedef struct {
    fl_version versions[2];
    const char *split;      /* NULL for all */
    const char *id, *label; /* these and the next as in fl_diff_options */
    bool only_rows;
} fl_comparison;

/* Zero is empty. */
typedef struct {
    FL_VEC(fl_diff) splits; /* NEW's, and then those that only OLD has */
    const char *likely_id;  /* if none was given: a field that would serve, or NULL */
} fl_diffs;

/* The dataset or recipe at `path`. A dataset is read with `typed`'s options, and a recipe gains its
 * steps; `typed`'s own inputs, its split and an id without a patch are left out. Returns a new
 * reference. */
fl_recipe *fl_recipe_of_version(const char *path, const fl_recipe *typed, fl_error *err);

/* Works on the cache and the job of `beside`. Free the result after a failure too. */
FL_MUST_USE bool fl_compare_versions(const fl_pipeline *beside, const fl_comparison *asked,
                                     fl_diffs *out, fl_error *err);
void fl_diffs_free(fl_diffs *diffs);

#endif
