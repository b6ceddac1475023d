/* A hidden sibling of a path, where a file or a folder is built before it takes that name. It is
 * removed if it is dropped unpublished, or if memory runs out. What SIGKILL leaves behind is named
 * ".NAME.XXXXXX.partial". */
#ifndef FL_IO_STAGING_H
#define FL_IO_STAGING_H

#include "base/error.h"

typedef struct fl_staging fl_staging;

/* Fails if `path` exists and `replace` is not set. Missing parent folders are made. */
fl_staging *fl_staging_open(const char *path, bool is_folder, bool replace, fl_error *err);
/* Where to build. A folder exists there already, as does an empty file. */
const char *fl_staging_path(const fl_staging *staging);
/* Renames it into place. A folder that it replaces is removed with all that is in it. */
FL_MUST_USE bool fl_staging_publish(fl_staging *staging, fl_error *err);
/* Accepts NULL. */
void fl_staging_close(fl_staging *staging);

#endif
