/* What tells that a file is no longer the one that was opened. */
#ifndef FL_IO_STAMP_H
#define FL_IO_STAMP_H

#include <sys/stat.h>

#include "base/error.h"

typedef struct {
    bool is_file; /* else a pipe or device, which has no stamp to compare */
    uint64_t device, inode, size;
    struct timespec modified;
} fl_stamp;

fl_stamp fl_stamp_of(const struct stat *status);
/* Fails with what happened between the two. The error does not name the file. */
FL_MUST_USE bool fl_stamp_check(const fl_stamp *before, const fl_stamp *now, fl_error *err);

#endif
