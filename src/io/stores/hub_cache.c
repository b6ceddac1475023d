#include "io/stores/hub_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/output.h"
#include "io/staging.h"
#include "io/stores/hub_settings.h"

#define LOCK_PAUSE 50 /* milliseconds */
#define SHORT_WAIT 1000

static const char *path_of(const fl_hub_cache *cache, const char *part, const char *first,
                           const char *rest)
{
    return fl_arena_format(cache->arena, "%s/%s/%s/%s%s%s", cache->root, cache->folder, part, first,
                           rest ? "/" : "", rest ? rest : "");
}

const char *fl_hub_cache_folder(const char *kind, const char *name, fl_arena *arena)
{
    const char *slash = strchr(name, '/');
    return slash
               ? fl_arena_format(arena, "%s--%.*s--%s", kind, (int)(slash - name), name, slash + 1)
               : fl_arena_format(arena, "%s--%s", kind, name);
}

const char *fl_hub_cache_commit(const fl_hub_cache *cache, const char *revision)
{
    return fl_hub_read_line(path_of(cache, "refs", revision, NULL), cache->arena);
}

const char *fl_hub_cache_snapshot(const fl_hub_cache *cache, const char *commit, const char *path)
{
    const char *place = path_of(cache, "snapshots", commit, path);
    return fl_path_is_file(place) || fl_path_is_folder(place) ? place : NULL;
}

bool fl_hub_cache_knows_missing(const fl_hub_cache *cache, const char *commit, const char *path)
{
    return fl_path_is_file(path_of(cache, ".no_exist", commit, path));
}

const char *fl_hub_cache_blob(const fl_hub_cache *cache, const char *tag)
{
    const char *place = path_of(cache, "blobs", tag, NULL);
    return fl_path_is_file(place) ? place : NULL;
}

const char *fl_hub_cache_tree(const fl_hub_cache *cache, const char *commit)
{
    return fl_arena_format(cache->arena, "%s.json", path_of(cache, "trees", commit, NULL));
}

static void try_to_write(const char *path, const char *text)
{
    fl_error ignored;
    bool is_written = fl_file_write(path, fl_cstr(text), true, &ignored);
    (void)is_written;
}

void fl_hub_cache_note_commit(const fl_hub_cache *cache, const char *revision, const char *commit)
{
    if (strcmp(revision, commit) != 0 &&
        !fl_str_is(fl_cstr(commit), fl_hub_cache_commit(cache, revision)))
        try_to_write(path_of(cache, "refs", revision, NULL), commit);
}

void fl_hub_cache_note_missing(const fl_hub_cache *cache, const char *commit, const char *path)
{
    try_to_write(path_of(cache, ".no_exist", commit, path), "");
}

void fl_hub_cache_note_tree(const fl_hub_cache *cache, const char *commit, const char *json)
{
    fl_error ignored;
    /* Python takes a repository without the commit's snapshot for damaged. */
    if (fl_folder_make(path_of(cache, "snapshots", commit, NULL), &ignored) && json)
        try_to_write(fl_hub_cache_tree(cache, commit), json);
}

static bool make_parent(const char *path, fl_error *err)
{
    char *parent = fl_path_parent(path);
    bool ok = fl_folder_make(parent, err);
    free(parent);
    return ok;
}

/* `*lock` is a descriptor to close, or -1. The lock only saves a second download, so on a disk
 * without locks the work goes on. */
static bool take_lock(const fl_hub_cache *cache, const fl_hub_entry *entry, fl_job *job, int *lock,
                      fl_error *err)
{
    const char *path = fl_arena_format(cache->arena, "%s/.locks/%s/%s.lock", cache->root,
                                       cache->folder, entry->tag);
    *lock = make_parent(path, err) ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    for (uint64_t waited = 0; *lock >= 0 && flock(*lock, LOCK_EX | LOCK_NB) != 0 &&
                              errno == EWOULDBLOCK && !fl_job_cancelled(job);
         waited += LOCK_PAUSE) {
        if (entry->is_fetched && waited >= SHORT_WAIT)
            return fl_fail(err, FL_SYSTEM, "another process is downloading it");
        fl_job_report(job, "waiting for another download", -1, 0);
        usleep(LOCK_PAUSE * 1000);
    }
    return fl_job_check(job, err);
}

/* A tag of 64 digits is the file's SHA-256, and one of 40 is git's SHA-1 of a header and the file.
 * Any other says nothing that can be checked. */
static bool has_tag(int file, uint64_t size, const char *tag)
{
    size_t digits = strlen(tag);
    if (strspn(tag, "0123456789abcdef") != digits || (digits != 64 && digits != 40))
        return true;
    char bytes[64 << 10];
    fl_sha256 whole;
    SHA_CTX git;
    fl_sha256_start(&whole);
    SHA1_Init(&git);
    SHA1_Update(&git, bytes, (size_t)snprintf(bytes, sizeof bytes, "blob %" PRIu64, size) + 1);
    off_t at = 0;
    for (ssize_t got; (got = pread(file, bytes, sizeof bytes, at)) > 0; at += got) {
        if (digits == 64)
            fl_sha256_add(&whole, (fl_str){bytes, (size_t)got});
        else
            SHA1_Update(&git, bytes, (size_t)got);
    }
    if (digits == 64)
        return strcmp(fl_sha256_finish(&whole).hex, tag) == 0;
    unsigned char id[SHA_DIGEST_LENGTH];
    SHA1_Final(id, &git);
    for (size_t i = 0; i < sizeof id; i++)
        if (id[i] != fl_hex_digit(tag[2 * i]) * 16 + fl_hex_digit(tag[2 * i + 1]))
            return false;
    return true;
}

static bool check_whole(int file, const fl_hub_entry *entry, bool *is_wrong, fl_error *err)
{
    struct stat status;
    if (fsync(file) != 0 || fstat(file, &status) != 0)
        return fl_fail_errno(err, "cannot store the download");
    uint64_t size = (uint64_t)status.st_size;
    if (entry->has_size && size != entry->size)
        return fl_fail(err, FL_SYSTEM,
                       "the download has %" PRIu64 " bytes, but the hub gave %" PRIu64
                       "; try again",
                       size, entry->size);
    *is_wrong = !has_tag(file, size, entry->tag);
    return !*is_wrong ||
           fl_fail(err, FL_SYSTEM,
                   "the download does not have the hash that the hub gave; try again");
}

static bool fetch_to(const char *path, const fl_hub_entry *entry, fl_hub_cache_fetch *fetch,
                     void *context, bool *is_wrong, fl_error *err)
{
    fl_staging *staging = fl_staging_open(path, false, true, err);
    if (!staging)
        return fl_advise(err, "HF_HUB_CACHE names another cache");
    int file = open(fl_staging_path(staging), O_RDWR | O_CLOEXEC);
    bool ok = (file >= 0 || fl_fail_errno(err, "%s", path)) && fetch(context, file, err) &&
              check_whole(file, entry, is_wrong, err) && fl_staging_publish(staging, err);
    if (file >= 0)
        close(file);
    fl_staging_close(staging);
    return ok;
}

static bool link_blob(const fl_hub_cache *cache, const fl_hub_entry *entry, const char *snapshot)
{
    const char *target = fl_arena_format(cache->arena, "../../blobs/%s", entry->tag);
    for (const char *slash = entry->path; (slash = strchr(slash, '/')); slash++)
        target = fl_arena_format(cache->arena, "../%s", target);
    if (!fl_path_is_file(snapshot))
        unlink(snapshot); /* a link whose blob was removed */
    return symlink(target, snapshot) == 0 || errno == EEXIST;
}

static bool add_locked(const fl_hub_cache *cache, const fl_hub_entry *entry,
                       fl_hub_cache_fetch *fetch, void *context, bool *is_wrong, fl_error *err)
{
    const char *snapshot = path_of(cache, "snapshots", entry->commit, entry->path),
               *blob = path_of(cache, "blobs", entry->tag, NULL);
    if (fl_path_is_file(snapshot))
        return true;
    bool is_new = cache->makes_links && !fl_path_is_file(blob);
    if ((is_new && !fetch_to(blob, entry, fetch, context, is_wrong, err)) ||
        (cache->makes_links && !make_parent(snapshot, err)))
        return false;
    if (cache->makes_links && link_blob(cache, entry, snapshot))
        return true;
    /* An older blob stays, since other snapshots may link to it. */
    return is_new ? rename(blob, snapshot) == 0 || fl_fail_errno(err, "%s", snapshot)
                  : fetch_to(snapshot, entry, fetch, context, is_wrong, err);
}

bool fl_hub_cache_add(const fl_hub_cache *cache, const fl_hub_entry *entry,
                      fl_hub_cache_fetch *fetch, void *context, fl_job *job, bool *is_wrong,
                      fl_error *err)
{
    int lock;
    *is_wrong = false;
    bool ok = take_lock(cache, entry, job, &lock, err) &&
              add_locked(cache, entry, fetch, context, is_wrong, err);
    if (lock >= 0)
        close(lock);
    return ok;
}
