#include "io/remote/range_cache.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sizes.h"
#include "io/descriptor.h"
#include "io/stores/hub_settings.h"

#define USUAL_LIMIT "4GB"

typedef struct {
    const char *path;
    uint64_t size;
    struct timespec used;
} kept_file;

typedef FL_VEC(kept_file) kept_files;

static struct {
    pthread_mutex_t lock;
    uint64_t room; /* that this process may fill before it looks at the cache again */
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

char *fl_range_cache_path(const char *key, const char *name)
{
    fl_arena arena = {0};
    char *path = fl_format("%s/fieldlens/ranges%s%s%s%s",
                           fl_expand_path(fl_variable("XDG_CACHE_HOME", "~/.cache"), &arena),
                           key ? "/" : "", key ? key : "", name ? "/" : "", name ? name : "");
    fl_arena_free(&arena);
    return path;
}

bool fl_range_cache_limit(uint64_t *out, fl_error *err)
{
    const char *text = fl_variable("FIELDLENS_CACHE_SIZE", USUAL_LIMIT);
    *out = 0;
    return fl_parse_size(text, out) ||
           fl_fail(err, FL_BAD_USAGE, "FIELDLENS_CACHE_SIZE is `%s`; give a size such as 500M or 0",
                   text);
}

/* Returns their bytes. */
static uint64_t list_files(fl_arena *arena, kept_files *out)
{
    char *root = fl_range_cache_path(NULL, NULL);
    fl_names keys = {0};
    fl_error gone;
    uint64_t total = 0;
    (void)!fl_folder_list(root, arena, &keys, &gone);
    for (size_t i = 0; i < keys.count; i++) {
        const char *folder = fl_path_in(arena, root, keys.items[i]);
        fl_names names = {0};
        (void)!fl_folder_list(folder, arena, &names, &gone);
        for (size_t k = 0; k < names.count; k++) {
            const char *path = fl_path_in(arena, folder, names.items[k]);
            fl_stamp stamp;
            if (!fl_path_stamp(path, &stamp, &gone))
                continue;
            FL_ARENA_PUSH(arena, *out, (kept_file){path, stamp.size, stamp.modified});
            total += stamp.size;
        }
    }
    free(root);
    return total;
}

static int compare_uses(const void *first, const void *second)
{
    struct timespec a = ((const kept_file *)first)->used, b = ((const kept_file *)second)->used;
    return a.tv_sec != b.tv_sec ? (a.tv_sec > b.tv_sec) - (a.tv_sec < b.tv_sec)
                                : (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static void shrink_to(uint64_t most)
{
    fl_arena arena = {0};
    kept_files files = {0};
    uint64_t total = list_files(&arena, &files);
    if (total > most && files.items)
        qsort(files.items, files.count, sizeof *files.items, compare_uses);
    for (size_t i = 0; total > most && files.items && i < files.count; i++) {
        total -= files.items[i].size;
        char *folder = fl_path_parent(files.items[i].path);
        unlink(files.items[i].path);
        rmdir(folder);
        free(folder);
    }
    fl_arena_free(&arena);
}

/* The cache is looked at once for each eighth of its limit that is written. */
static bool make_room(uint64_t size)
{
    uint64_t limit;
    fl_error told_at_opening;
    if (!fl_range_cache_limit(&limit, &told_at_opening) || size > limit / 2)
        return false;
    if (cache.room < size) {
        cache.room = FL_MAX(limit / 8, size);
        shrink_to(limit - cache.room);
    }
    cache.room -= size;
    return true;
}

static bool write_whole(const char *key, const char *name, fl_str bytes)
{
    char *folder = fl_range_cache_path(key, NULL), *path = fl_range_cache_path(key, name),
         *hidden = fl_range_cache_path(key, ".XXXXXX");
    fl_error ignored;
    /* It is readable by its owner alone, since a dataset may be private. */
    int file = fl_folder_make(folder, &ignored) ? mkostemp(hidden, O_CLOEXEC) : -1;
    bool ok = file >= 0 && fl_write_all(file, bytes);
    ok = file >= 0 && close(file) == 0 && ok && rename(hidden, path) == 0;
    if (!ok && file >= 0)
        unlink(hidden);
    free(hidden);
    free(path);
    free(folder);
    return ok;
}

bool fl_range_cache_put(const char *key, const char *name, fl_str bytes)
{
    /* One at a time, so that a look at the cache sees all that has taken room. */
    pthread_mutex_lock(&cache.lock);
    bool ok = make_room(bytes.len) && write_whole(key, name, bytes);
    pthread_mutex_unlock(&cache.lock);
    return ok;
}

bool fl_range_cache_read(const char *path, uint64_t offset, char *bytes, size_t len, bool is_ours)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    size_t done = 0;
    for (ssize_t got;
         done < len && (got = pread(file, bytes + done, len - done, (off_t)(offset + done))) > 0;)
        done += (size_t)got;
    if (is_ours)
        futimens(file, NULL);
    close(file);
    return done == len;
}

void fl_range_cache_remove(const char *key)
{
    char *path = fl_range_cache_path(key, NULL);
    fl_folder_remove(path);
    free(path);
}

fl_range_cache_usage fl_range_cache_measure(void)
{
    fl_arena arena = {0};
    kept_files files = {0};
    fl_range_cache_usage usage = {.bytes = list_files(&arena, &files)};
    usage.files = files.count;
    fl_arena_free(&arena);
    return usage;
}
