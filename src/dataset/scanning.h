/* Indexes the text files of a source one by one, in other processes, and finds their types'
 * evidence. */
#ifndef FL_DATASET_SCANNING_H
#define FL_DATASET_SCANNING_H

#include "dataset/source.h"

/* How many files could be scanned so. 0 if there is just one, or nothing is left to find. */
size_t fl_source_unscanned_files(fl_source *source);
/* Reads one file, and appends what it finds. It warns of how that file is understood. */
FL_MUST_USE bool fl_source_scan_file(fl_source *source, size_t file, fl_buf *out, fl_job *job,
                                     fl_error *err);
/* Takes those bytes of every file, end to end. Not safe beside any other use of the source. */
FL_MUST_USE bool fl_source_join_scans(fl_source *source, fl_str scans, fl_error *err);

#endif
