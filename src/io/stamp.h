/* What tells that a file is no longer the one that was opened. */
#ifndef FL_IO_STAMP_H
#define FL_IO_STAMP_H

#include <time.h>

#include "base/error.h"

typedef struct {
    bool is_file, is_folder; /* else a pipe or device; only files are compared */
    uint64_t device, inode, size;
    struct timespec modified;
} fl_stamp;

/* Fails with what happened between the two. The error does not name the file. */
FL_MUST_USE bool fl_stamp_check(const fl_stamp *before, const fl_stamp *now, fl_error *err);

#endif
