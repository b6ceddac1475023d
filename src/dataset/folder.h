/* Finds the subsets, splits and files of a dataset folder. All of it lives in one arena. */
#ifndef FL_DATASET_FOLDER_H
#define FL_DATASET_FOLDER_H

#include "base/job.h"
#include "io/file.h"
#include "value/schema.h"

typedef struct {
    const char *name;
    fl_names files;
} fl_split_files;

typedef struct {
    fl_names configs;
    const char *config; /* the chosen one; NULL if the folder has no subsets */
    FL_VEC(fl_split_files) splits;
    const fl_schema *features; /* or NULL */
    fl_arena arena;
} fl_folder;

/* `config` is NULL for the default subset. Free `out->arena` after a failure too. */
FL_MUST_USE bool fl_folder_read(const char *path, const char *config, fl_job *job, fl_folder *out,
                                fl_error *err);
/* Whether the path is a data file by its name, or a folder with a dataset's marks at its top. */
bool fl_looks_like_dataset(const char *path);

/* For the kinds of folder. */

void fl_folder_add(fl_folder *folder, const char *split, const char *file);
/* Sets `config` to `wanted`, or to `fallback` if that is NULL. An unknown one lists the choices. */
FL_MUST_USE bool fl_folder_choose(fl_folder *folder, const char *wanted, const char *fallback,
                                  fl_error *err);
/* The split that a whole word of a path names; else "train". */
const char *fl_split_of_path(const char *path, fl_arena *arena);
/* Takes the subsets, files and features from the front matter of `path`'s README.md, as far as it
 * gives them. `files` are the folder's data files, relative to it. */
FL_MUST_USE bool fl_card_read(const char *path, const fl_names *files, const char *config,
                              fl_folder *out, fl_error *err);

#endif
