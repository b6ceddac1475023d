/* Keeps what is costly to make, by a key of all that it depends on: open datasets, tokenizers, and
 * the results of passes. Threads may share a cache, and it outlives everything made from it.
 *
 * `plan` saves its cache, and each shard loads that, so no pass over all the rows is made twice. */
#ifndef FL_STREAM_CACHE_H
#define FL_STREAM_CACHE_H

#include <stdatomic.h>

#include "base/error.h"
#include "base/serial.h"
#include "base/tables/key.h"

/* A saved cache of another version is not read, so a release may change its form at will. Raise
 * this when a result's saved form, a key or the chunks of a file change. */
#define FL_CACHE_VERSION 3

typedef struct fl_cache fl_cache;

#define FL_KEEP_ALL SIZE_MAX

typedef struct {
    const char *name;
    size_t keep; /* how many of the most recently used results stay in memory */
    void (*free)(void *value);
    /* Both are optional. `save` may decline. `load` gets the context that `make` would have had;
     * the cache checks that it read all its bytes, and no more. */
    bool (*save)(void *value, fl_buf *out);
    void *(*load)(void *context, fl_loader *from, fl_error *err);
    bool is_made_once; /* no two threads make one at the same time, as when opening a pipe */
} fl_result_type;

typedef struct {
    void *value;
    const fl_result_type *type;
    atomic_uint references;
} fl_result;

/* Returns the value, or NULL on failure. */
typedef void *fl_maker(void *context, fl_error *err);

FL_RETURNS_NONNULL fl_cache *fl_cache_new(void);
void fl_cache_free(fl_cache *cache);

/* Finds the result in memory, else among those that were loaded, else makes it. Returns a new
 * reference, or NULL on failure. With a NULL cache it always makes it. */
fl_result *fl_cache_get(fl_cache *cache, const fl_result_type *type, fl_key key, fl_maker *make,
                        void *context, fl_error *err);
/* Accepts NULL. */
void fl_result_unref(fl_result *result);

/* 0, 1, 2... for each call. It tells datasets apart in keys, where their paths cannot: a shard may
 * know the same file by another path. */
uint64_t fl_cache_next_number(fl_cache *cache);

/* Stands for a file as it is now. A shard may know it by another path, so that is no part of it. */
fl_key fl_stamp_key(const char *path);
/* The same as it was when the cache was first asked, so that what was made from the file is still
 * found while it is being edited; and a way to look at every file anew. */
fl_key fl_cache_stamp(fl_cache *cache, const char *path);
void fl_cache_forget_stamps(fl_cache *cache);

/* These three are for one thread. */

/* From now on, keeps every result that can be saved. */
void fl_cache_begin_saving(fl_cache *cache);
void fl_cache_save(fl_cache *cache, fl_buf *out);
/* Takes over the bytes that fl_cache_save gave. */
FL_MUST_USE bool fl_cache_load(fl_cache *cache, fl_buf *saved, fl_error *err);

#endif
