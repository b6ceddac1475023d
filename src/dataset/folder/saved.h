/* The folders that `datasets` itself writes: those of save_to_disk, and its cache. */
#ifndef FL_DATASET_FOLDER_SAVED_H
#define FL_DATASET_FOLDER_SAVED_H

#include "dataset/folder/folder.h"

bool fl_is_saved(const char *path);
/* Makes the folder's splits, with paths relative to its root. */
FL_MUST_USE bool fl_read_saved(fl_folder *folder, fl_error *err);
/* The same from a listing. It makes none unless the listing is of a cache. */
void fl_read_cache(fl_folder *folder, const fl_names *listed, fl_job *job);

#endif
