/* Decides which of the files that a rule or a card has matched are read, and names the rest. Paths
 * are relative to the folder's root. */
#ifndef FL_DATASET_FOLDER_CHOICE_H
#define FL_DATASET_FOLDER_CHOICE_H

#include "dataset/folder/folder.h"
#include "formats/reader.h"

/* Makes the folder's splits from the names of a listing, read from offset `from`. */
void fl_choose_by_names(fl_folder *folder, const fl_names *listed, size_t from, fl_job *job);
/* Replaces each zip by its members, keeps each split's commonest format, and drops repeats. Splits
 * of different formats fail. `*format` is NULL if no name tells it. */
FL_MUST_USE bool fl_choose_format(fl_folder *folder, const fl_reader_type **format, fl_job *job,
                                  fl_error *err);
/* Appends the members of a zip that hold data, in the form of `path`; none for another file. */
FL_MUST_USE bool fl_zip_members(fl_folder *folder, const char *path, fl_names *out, fl_error *err);

#define FL_UNKNOWN_FORMAT "no format that is read has such a name"

/* Notes that these files are not read, and warns with the reason. */
void fl_pass_over(fl_folder *folder, const fl_names *files, const char *reason, fl_job *job);

#endif
