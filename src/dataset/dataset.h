/* What the user opened: a file, several files, a folder or standard input, as named splits.
 * Threads may share it. */
#ifndef FL_DATASET_DATASET_H
#define FL_DATASET_DATASET_H

#include "dataset/folder/folder.h"
#include "dataset/source.h"
#include "formats/reader.h"

typedef struct fl_dataset fl_dataset;

typedef struct {
    const char *const *paths;
    size_t path_count;
    const char *config; /* NULL: the default subset */
    fl_read_options read;
} fl_dataset_options;

/* Copies the options. Notes on how the files were understood become the job's warnings. */
fl_dataset *fl_dataset_open(const fl_dataset_options *options, fl_job *job, fl_error *err);
/* Stands for rows that come from elsewhere, as a mixture's do. Its one split has no source. */
FL_RETURNS_NONNULL fl_dataset *fl_dataset_without_files(const char *split);
void fl_dataset_close(fl_dataset *dataset);

/* At least one; plain files are one split named "train". */
size_t fl_dataset_split_count(const fl_dataset *dataset);
const char *fl_dataset_split_name(const fl_dataset *dataset, size_t split);
/* NULL finds the default: train, else the first. An unknown name fails and lists the splits. */
FL_MUST_USE bool fl_dataset_find_split(const fl_dataset *dataset, const char *name, size_t *split,
                                       fl_error *err);
/* Opened on first use, and owned by the dataset. */
fl_source *fl_dataset_source(fl_dataset *dataset, size_t split, fl_job *job, fl_error *err);

/* The subsets that the folder offers, NULL past the last; and the open one, or NULL. */
const char *fl_dataset_config_name(const fl_dataset *dataset, size_t index);
const char *fl_dataset_config(const fl_dataset *dataset);

/* Which files make each split. */
const fl_folder *fl_dataset_folder(const fl_dataset *dataset);
/* Lists the whole folder for the data files that no subset of its card reads. */
FL_MUST_USE bool fl_dataset_find_unlisted(fl_dataset *dataset, fl_job *job, fl_error *err);
/* The data files in no split, sorted. Those that a card omits are among them once they are found.
 * Never blocks. */
const fl_names *fl_dataset_passed_over(const fl_dataset *dataset);
/* Warns of each split that has been counted, and whose card states another number of rows. */
void fl_dataset_compare_counts(fl_dataset *dataset, fl_job *job);
/* The files on disk that hold every split's data, NULL past the last. */
const char *fl_dataset_file(const fl_dataset *dataset, size_t index);
static inline bool fl_dataset_has_files(const fl_dataset *dataset)
{
    return fl_dataset_file(dataset, 0);
}
/* The bytes of its remote files that no cache has. */
uint64_t fl_dataset_unfetched(const fl_dataset *dataset);
/* Fails, naming the file, if one was cut, grown or replaced since it was opened. */
FL_MUST_USE bool fl_dataset_unchanged(fl_dataset *dataset, fl_error *err);

#endif
