/* What `info` says of a source's subsets and files. */
#ifndef FL_CLI_INFO_FILES_H
#define FL_CLI_INFO_FILES_H

#include "dataset/dataset.h"

void fl_write_subsets(const fl_dataset *dataset, fl_buf *out);
/* Without `all`, it gives only the first files of a long split, and none that the user named. */
void fl_write_files(const fl_dataset *dataset, bool all, fl_buf *out);
/* Appends members to an open JSON object. */
void fl_write_files_json(const fl_dataset *dataset, fl_buf *out);

#endif
