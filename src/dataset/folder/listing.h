/* Finds the files of a folder that may hold data, by their names. */
#ifndef FL_DATASET_FOLDER_LISTING_H
#define FL_DATASET_FOLDER_LISTING_H

#include "base/job.h"
#include "io/file.h"

/* Whether the name is that of a format or of an archive, and not of a file that `datasets` keeps
 * its own notes in. */
bool fl_names_data(const char *path);
/* Whether it is such a file of notes, which only a pattern that spells its name takes. */
bool fl_names_reserved(const char *path);
/* Whether such a file usually stands beside the data, as a licence or a vocabulary does. */
bool fl_names_side_file(const char *path);
/* Whether it is the `metadata` file of a folder of pictures or sounds. */
bool fl_names_metadata(const char *path);

typedef struct {
    const char *root;
    const char *inside; /* the folder to list, relative to `root`; "" for that itself */
    size_t depth;       /* the most folders to go down from there */
    bool with_hidden;   /* also names that start with `.`, and folders that start with `__` */
    bool with_reserved; /* also the names of fl_names_reserved */
} fl_listing;

/* Gives the paths, relative to the root and sorted by code point, of the files that have a data
 * file's extension anywhere in their names. Links are followed, but no folder is listed twice. */
FL_MUST_USE bool fl_list_data(fl_listing listing, fl_arena *arena, fl_names *out, fl_job *job,
                              fl_error *err);

/* `path` from the folder `base` (relative, or ""), without `.` and `..`. Fails if it is absolute,
 * a URL, or leads above the root. */
const char *fl_path_confined(const char *base, const char *path, fl_arena *arena, fl_error *err);

/* Sorts them by code point, and drops repeats. */
void fl_names_sort(fl_names *names);

bool fl_folder_has(const char *folder, const char *name);
/* Whether it is a plan's, and the rows are not all there yet. */
bool fl_folder_awaits_merge(const char *folder);

#endif
