/* Bare descriptors: whole writes, and temporary files. */
#ifndef FL_IO_DESCRIPTOR_H
#define FL_IO_DESCRIPTOR_H

#include "base/error.h"
#include "base/str.h"

/* $TMPDIR, or /tmp. */
const char *fl_temporary_folder(void);
/* A file with no name in $TMPDIR, which vanishes when closed. Returns its descriptor or -1. */
int fl_temporary_file(fl_error *err);
/* Writes all of `bytes`; false leaves the cause in errno. */
FL_MUST_USE bool fl_write_all(int descriptor, fl_str bytes);
/* The same, but leaves in `*bytes` what was not written. */
FL_MUST_USE bool fl_write_some(int descriptor, fl_str *bytes);

#endif
