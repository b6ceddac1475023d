/* What the names of files and folders say of splits and shards, by the rules of `datasets`. */
#ifndef FL_DATASET_FOLDER_SPLIT_NAMES_H
#define FL_DATASET_FOLDER_SPLIT_NAMES_H

#include "dataset/folder/folder.h"

typedef enum { FL_BY_SHARD_NAME, FL_BY_FOLDER_NAME, FL_BY_FILE_NAME, FL_ALL_TRAIN } fl_split_rule;

/* Puts sorted relative paths into splits by the first rule that matches any of them, and returns
 * that rule. It reads each path from offset `from`, and leaves out those that it does not match. */
fl_split_rule fl_split_by_names(const fl_names *files, size_t from, fl_arena *arena,
                                fl_splits *out);
/* The first split that a keyword in one name stands for, in any letter case; or NULL. */
const char *fl_split_in_name(fl_str name);
/* Orders them as train, validation, test, and then by name. */
void fl_splits_sort(fl_splits *splits);

/* Finds the last "-00001-of-00004" of a name, and returns its offset or FL_NONE. */
size_t fl_parse_shard(fl_str name, uint64_t *number, uint64_t *count);
/* Fails if a shard that belongs with one of these is not on the disk. */
FL_MUST_USE bool fl_check_shards(const char *root, const fl_names *files, fl_error *err);
FL_MUST_USE bool fl_check_split_shards(const fl_folder *folder, fl_error *err);

#endif
