/* Sources on the hub, on S3 and on web servers. A source is listed once, when it is opened. Its
 * paths then answer as a folder's do, without a request, and fl_input reads its files by ranges. */
#ifndef FL_IO_REMOTE_REMOTE_H
#define FL_IO_REMOTE_REMOTE_H

#include "base/job.h"
#include "io/remote/address.h"
#include "io/stores/store.h"

extern const fl_store_type fl_remote_store;

/* Lists those of the paths that are URLs, unless that has been done. Errors name the path. */
FL_MUST_USE bool fl_remote_open(const char *const *paths, size_t count, fl_job *job, fl_error *err);
/* Has every source listed anew when it is next opened. Files that are open stay so. */
void fl_remote_forget(void);
/* Says that these files are read one after another, so that each is fetched in good time. */
void fl_remote_chain(const char *const *paths, size_t count);
/* Fails if a read of the file has failed, even one whose failure was passed over. */
FL_MUST_USE bool fl_remote_check(const char *path, fl_error *err);

/* What changes when an open file or folder does: a commit, an ETag, or a digest of several ETags.
 * NULL if its server gives nothing of the kind. The caller frees it. */
char *fl_remote_version(const char *path);
/* The path that leads to that version. Only the hub keeps old ones; elsewhere it is the same path.
 * The caller frees it. */
FL_RETURNS_NONNULL char *fl_remote_path_at(const char *path, const char *version);
/* The same for the version that is open, with its commit always spelt out. */
FL_RETURNS_NONNULL char *fl_remote_lasting_path(const char *path);
/* The bytes of an open file that no cache has; 0 for any other path. */
uint64_t fl_remote_unfetched(const char *path);

/* The job under which ranges are fetched, for its warnings and its waits. */
FL_RETURNS_NONNULL fl_job *fl_remote_job(void);
uint64_t fl_remote_fetched(void);
/* From now on, fetching fails with FL_CANCELLED. Safe in a signal handler. */
void fl_remote_cancel(void);
/* Before the process ends: cancels, and waits until what has come is in the caches. */
void fl_remote_end(void);

#endif
