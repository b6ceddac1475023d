/* One repository in the cache that we share with Python's huggingface_hub:
 *
 *     refs/REVISION             the commit that a branch or tag last named
 *     blobs/TAG                 whole files only
 *     snapshots/COMMIT/FILE     a link to the blob, or the file itself where links cannot be made
 *     trees/COMMIT.json         the files of a commit
 *     .no_exist/COMMIT/FILE     empty: the hub said that the commit lacks the file
 *
 * Commits, tags and files become paths here, so the caller checks them first. */
#ifndef FL_IO_STORES_HUB_CACHE_H
#define FL_IO_STORES_HUB_CACHE_H

#include "base/job.h"
#include "io/file.h"

typedef struct {
    const char *root;   /* of the whole cache */
    const char *folder; /* "models--owner--name" */
    bool makes_links;
    fl_arena *arena; /* for every result */
} fl_hub_cache;

/* A file as the hub describes it. */
typedef struct {
    const char *commit, *path;
    const char *tag; /* its SHA-256, git's id of it, or another word that changes with it */
    bool has_size;
    uint64_t size;
    bool is_fetched; /* already, so it is not worth a long wait for another process */
} fl_hub_entry;

/* `kind` is "models" or "datasets". */
const char *fl_hub_cache_folder(const char *kind, const char *name, fl_arena *arena);
/* NULL if the revision is not cached. */
const char *fl_hub_cache_commit(const fl_hub_cache *cache, const char *revision);
/* Where a file or a folder is, if it is cached. */
const char *fl_hub_cache_snapshot(const fl_hub_cache *cache, const char *commit, const char *path);
bool fl_hub_cache_knows_missing(const fl_hub_cache *cache, const char *commit, const char *path);

/* Where a blob is, if it is cached. */
const char *fl_hub_cache_blob(const fl_hub_cache *cache, const char *tag);
/* Where a commit's listing belongs. */
const char *fl_hub_cache_tree(const fl_hub_cache *cache, const char *commit);

/* These three pass over failures, since a shared cache is often read-only. */
void fl_hub_cache_note_commit(const fl_hub_cache *cache, const char *revision, const char *commit);
void fl_hub_cache_note_missing(const fl_hub_cache *cache, const char *commit, const char *path);

/* With NULL it only makes the snapshot. */
void fl_hub_cache_note_tree(const fl_hub_cache *cache, const char *commit, const char *json);

/* Writes an entry's bytes to the empty `file`. */
typedef bool fl_hub_cache_fetch(void *context, int file, fl_error *err);

/* Puts the entry into its snapshot. It is fetched unless its blob is there, and checked against
 * its size and tag before it appears; `*is_wrong` says that its hash is not its tag. Waits for
 * another process that is fetching it. */
FL_MUST_USE bool fl_hub_cache_add(const fl_hub_cache *cache, const fl_hub_entry *entry,
                                  fl_hub_cache_fetch *fetch, void *context, fl_job *job,
                                  bool *is_wrong, fl_error *err);

#endif
