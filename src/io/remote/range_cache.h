/* Fetched bytes on disk, within a limit: FOLDER/KEY/NAME. A file is written whole and never
 * changed, so any number of processes may share the cache, and any file may vanish at any time. */
#ifndef FL_IO_REMOTE_RANGE_CACHE_H
#define FL_IO_REMOTE_RANGE_CACHE_H

#include "io/file.h"

/* The caller frees it. With NULL for both, it is the cache's own folder. */
FL_RETURNS_NONNULL char *fl_range_cache_path(const char *key, const char *name);
/* FIELDLENS_CACHE_SIZE; 0 keeps nothing. Fails if that is no size. */
FL_MUST_USE bool fl_range_cache_limit(uint64_t *out, fl_error *err);
/* False if it was not kept, as on a full disk. It makes room by removing the least lately used. */
bool fl_range_cache_put(const char *key, const char *name, fl_str bytes);
/* Reads exactly those bytes of a file, which then counts as used. */
bool fl_range_cache_read(const char *path, uint64_t offset, char *bytes, size_t len, bool is_ours);
/* Removes a key's files, or with NULL all. */
void fl_range_cache_remove(const char *key);

typedef struct {
    uint64_t bytes, files;
} fl_range_cache_usage;

fl_range_cache_usage fl_range_cache_measure(void);

#endif
