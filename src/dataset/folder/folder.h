/* Finds the subsets, splits and files of a source. All of it lives in one arena. */
#ifndef FL_DATASET_FOLDER_FOLDER_H
#define FL_DATASET_FOLDER_FOLDER_H

#include "dataset/declared.h"
#include "formats/read_options.h"

typedef struct {
    const char *name;
    fl_names files;
    fl_declared declared;
} fl_split_files;

typedef FL_VEC(fl_split_files) fl_splits;

typedef struct {
    const char *root; /* the folder or archive that the files are in; NULL for plain files */
    fl_names configs;
    const char *config; /* the chosen one; NULL if the folder has no subsets */
    fl_splits splits;
    fl_names cards;        /* the files that declare its splits, options or features */
    fl_names passed_over;  /* data files that are in no split */
    bool has_listed_files; /* by a card; fl_card_unlisted finds those that it lacks */
    bool has_patterns;     /* in that card, so no file is chosen by its name */
    fl_read_options read;  /* the user's on entry, to which the card's are added */
    fl_arena arena;
} fl_folder;

/* `config` is NULL for the default subset. Free `out->arena` after a failure too. */
FL_MUST_USE bool fl_folder_read(const char *path, const char *config, fl_job *job, fl_folder *out,
                                fl_error *err);
/* The same for files, which make one split. A zip alone is laid out as a folder is. */
FL_MUST_USE bool fl_folder_of_files(const char *const *paths, size_t count, fl_job *job,
                                    fl_folder *out, fl_error *err);
/* Appends the subsets that a folder's card lists, even where the folder cannot be opened. */
void fl_folder_subsets(const char *path, fl_arena *arena, fl_names *out);
/* One of its files, as seen from its root. */
const char *fl_folder_relative(const fl_folder *folder, const char *file);
/* Whether the path is a data file by its name, or a folder with a dataset's marks near its top. */
bool fl_looks_like_dataset(const char *path);

/* For the kinds of folder. */

/* Adds a file to a split, which is made if it is new. */
void fl_splits_add(fl_splits *splits, fl_str name, const char *file, fl_arena *arena);
/* Sets `config` to one of `configs`. An unknown one lists the choices. */
FL_MUST_USE bool fl_folder_choose(fl_folder *folder, const char *wanted, fl_error *err);
/* For a message: "`a`, `b` and 12 more". */
const char *fl_names_in_brief(const fl_names *names, fl_arena *arena);

#endif
