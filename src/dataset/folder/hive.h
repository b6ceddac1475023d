/* Folders named KEY=VALUE above Parquet files, which add that column, as in pyarrow. */
#ifndef FL_DATASET_FOLDER_HIVE_H
#define FL_DATASET_FOLDER_HIVE_H

#include "dataset/folder/folder.h"

/* Gives each split its partitions, from paths that are relative to the root. A key is int32 if all
 * its values are, and else text. Where there are features, only the keys that they have count. */
void fl_find_partitions(fl_folder *folder);
/* For other formats, whose rows gain nothing: warns if the first file is in such a folder. */
void fl_warn_of_partitions(fl_folder *folder, fl_job *job);

#endif
