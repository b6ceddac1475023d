/* A zip archive as a source. Each member has a path of its own, such as "data.zip/train.csv". */
#ifndef FL_IO_ARCHIVE_H
#define FL_IO_ARCHIVE_H

#include "io/file.h"
#include "io/zip.h"

/* The file on disk that `path` leads into, which the caller frees; or NULL. */
char *fl_archive_holding(const char *path);

/* Appends the paths of the members that may hold data, in the order that `datasets` reads them.
 * It leaves out folders, names that start with "." or "__", and notes such as README.txt. A
 * workbook, or a file that is no archive, has none. */
FL_MUST_USE bool fl_archive_list(const char *path, fl_arena *arena, fl_names *out, fl_error *err);

/* One member, read from its start by one thread at a time. The members of a file share it, so its
 * directory is read once. */
typedef struct fl_archived fl_archived;

/* Opens the member with this name; or with NULL, the only one that fl_archive_list would give. It
 * takes `*file` over and sets it to NULL, also on failure. A workbook is left there instead, and
 * `*out` is then NULL. */
FL_MUST_USE bool fl_archived_open(fl_input **file, const char *name, fl_archived **out,
                                  fl_error *err);
const fl_zip_member *fl_archived_entry(const fl_archived *member);
/* Of the whole archive, packed. */
uint64_t fl_archive_size(const fl_archived *member);
/* `*got` falls short of `len` only at the end. */
FL_MUST_USE bool fl_archived_read(fl_archived *member, void *bytes, size_t len, size_t *got,
                                  fl_error *err);
/* Gives up the archive's descriptor until the next read. */
void fl_archived_rest(fl_archived *member);
/* Accepts NULL. */
void fl_archived_close(fl_archived *member);

#endif
