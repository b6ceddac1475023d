/* Counts what the stages after the split left out or noted in a write group. Folds overlap each
 * other and train, and a row is counted in the first part that has it. */
#ifndef FL_EXPORT_ROW_COUNTS_H
#define FL_EXPORT_ROW_COUNTS_H

#include "export/write_group.h"

/* Why the rows of the splits that --only passes over are left out. */
#define FL_NOT_CHOSEN "they are in splits that were not chosen"

/* `first` is the position, among all the rows of the group's parts, of the first that `group->rows`
 * has. `counted` holds the divided rows of the groups so far, and gains this one's. */
FL_MUST_USE bool fl_count_written(const fl_write_group *group, uint64_t first,
                                  fl_selection *counted, fl_job *job, fl_row_counts *out,
                                  fl_error *err);

#endif
