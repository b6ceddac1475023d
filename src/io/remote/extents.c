#include "io/remote/extents.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/sizes.h"
#include "io/descriptor.h"
#include "io/remote/fetchers.h"
#include "io/remote/range_cache.h"
#include "io/remote/remote.h"
#include "io/remote/transfer.h"

/* Over twice what is read ahead, so that nothing is dropped before its turn. */
#define MOST_IN_MEMORY ((uint64_t)80 << 20)

typedef fl_extent_of_bytes extent;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t news;
    FL_VEC(extent *) in_memory; /* and no longer being fetched */
    uint64_t bytes_in_memory, clock;
} all = {.lock = PTHREAD_MUTEX_INITIALIZER, .news = PTHREAD_COND_INITIALIZER};

void fl_extents_lock(void)
{
    pthread_mutex_lock(&all.lock);
}

void fl_extents_unlock(void)
{
    pthread_mutex_unlock(&all.lock);
}

void fl_extents_wait(void)
{
    pthread_cond_wait(&all.news, &all.lock);
}

void fl_extents_wake(void)
{
    pthread_cond_broadcast(&all.news);
}

static fl_error *copy_error(const fl_error *err)
{
    fl_error *copy = FL_NEW(fl_error);
    *copy = *err;
    return copy;
}

/* The place of the first extent that ends after the offset. */
static size_t place_of(const fl_ranges *ranges, uint64_t offset)
{
    size_t first = 0;
    for (size_t end = ranges->extents.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (ranges->extents.items[middle]->end <= offset)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

extent *fl_extent_at(const fl_ranges *ranges, uint64_t offset)
{
    size_t place = place_of(ranges, offset);
    return place < ranges->extents.count && ranges->extents.items[place]->start <= offset
               ? ranges->extents.items[place]
               : NULL;
}

static extent *insert(fl_remote_file *file, uint64_t start, uint64_t end)
{
    fl_ranges *ranges = file->ranges;
    extent *made = FL_NEW(extent);
    *made =
        (extent){file, start, end, .filled = start, .awaited = UINT64_MAX, .saved_start = start};
    size_t place = place_of(ranges, start);
    FL_RESERVE(ranges->extents, ranges->extents.count + 1);
    memmove(ranges->extents.items + place + 1, ranges->extents.items + place,
            (ranges->extents.count++ - place) * sizeof(extent *));
    return ranges->extents.items[place] = made;
}

static void drop(extent *gone)
{
    fl_ranges *ranges = gone->file->ranges;
    size_t place = place_of(ranges, gone->start);
    memmove(ranges->extents.items + place, ranges->extents.items + place + 1,
            (--ranges->extents.count - place) * sizeof(extent *));
    free(gone->bytes);
    free(gone);
}

typedef struct {
    char text[48];
} saved_name;

/* Names sort as their offsets do. */
static saved_name name_of(uint64_t start, uint64_t end)
{
    saved_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIu64 "-%016" PRIu64, start, end);
    return name;
}

static void find_saved(fl_remote_file *file, fl_arena *arena)
{
    char *folder = fl_range_cache_path(file->ranges->key, NULL);
    fl_names names = {0};
    fl_error none;
    uint64_t covered = 0, start, end;
    (void)!fl_folder_list(folder, arena, &names, &none);
    for (size_t i = 0; i < names.count; i++) {
        fl_str last = fl_cstr(names.items[i]), first;
        fl_stamp stamp;
        if (!fl_str_next(&last, '-', &first) || !fl_parse_uint(first, &start) ||
            !fl_parse_uint(last, &end) || end <= FL_MAX(start, covered) || end > file->size ||
            !fl_path_stamp(fl_path_in(arena, folder, names.items[i]), &stamp, &none) ||
            stamp.size != end - start)
            continue;
        extent *found = insert(file, FL_MAX(start, covered), end);
        found->saved_start = start;
        found->filled = covered = end;
        found->is_saved = true;
    }
    free(folder);
}

static char *find_whole(const fl_remote_file *file, fl_arena *arena)
{
    const fl_tree *tree = file->tree;
    fl_hub_cache cache = tree->hub_cache;
    cache.arena = arena;
    const char *path = file->version ? fl_hub_cache_blob(&cache, file->version) : NULL;
    path = path ? path
                : fl_hub_cache_snapshot(&cache, tree->commit,
                                        fl_arena_format(arena, "%s%s", tree->inside, file->name));
    fl_stamp stamp;
    fl_error none;
    return path && fl_path_stamp(path, &stamp, &none) && stamp.size == file->size ? fl_strdup(path)
                                                                                  : NULL;
}

fl_ranges *fl_ranges_of(fl_remote_file *file)
{
    if (file->ranges)
        return file->ranges;
    const fl_tree *tree = file->tree;
    fl_ranges *ranges = file->ranges = FL_NEW(fl_ranges);
    fl_arena arena = {0};
    ranges->location = file->location ? fl_strdup(file->location) : NULL;
    if (tree->commit)
        ranges->whole = find_whole(file, &arena);
    if (file->version && file->size != FL_UNKNOWN_SIZE && !ranges->whole) {
        /* The hub's tags are hashes, which outlast commits. */
        const char *identity = fl_arena_format(
            &arena, "%s\n%s\n%s\n%" PRIu64, tree->commit ? tree->hub_cache.folder : tree->key,
            tree->commit ? "" : file->name, file->version, file->size);
        memcpy(ranges->key, fl_sha256_of(fl_cstr(identity)).hex, sizeof ranges->key - 1);
        find_saved(file, &arena);
    }
    fl_arena_free(&arena);
    return ranges;
}

uint64_t fl_extents_held(const fl_ranges *ranges)
{
    uint64_t held = 0;
    for (size_t i = 0; i < ranges->extents.count; i++)
        held += ranges->extents.items[i]->filled - ranges->extents.items[i]->start;
    return held;
}

static void free_memory(void)
{
    while (all.bytes_in_memory > MOST_IN_MEMORY) {
        extent **oldest = NULL;
        for (extent **at = all.in_memory.items; at < all.in_memory.items + all.in_memory.count;
             at++)
            if ((*at)->users == 0 && (!oldest || (*at)->used_at < (*oldest)->used_at))
                oldest = at;
        if (!oldest)
            return;
        extent *gone = *oldest;
        *oldest = all.in_memory.items[--all.in_memory.count];
        all.bytes_in_memory -= gone->end - gone->start;
        free(gone->bytes);
        gone->bytes = NULL;
        if (!gone->is_saved)
            drop(gone);
    }
}

bool fl_extent_copy(extent *from, uint64_t offset, char *bytes, size_t len)
{
    const char *held = from->bytes;
    char *path = held ? NULL
                      : fl_range_cache_path(from->file->ranges->key,
                                            name_of(from->saved_start, from->end).text);
    from->used_at = ++all.clock;
    from->users++;
    fl_extents_unlock();
    bool ok = held ? memcpy(bytes, held + (offset - from->start), len) != NULL
                   : fl_range_cache_read(path, offset - from->saved_start, bytes, len, true);
    free(path);
    fl_extents_lock();
    if (--from->users == 0 && !ok)
        drop(from);
    return ok;
}

/* For the hub's cache. It is called without the lock. */
static bool write_whole(void *context, int descriptor, fl_error *err)
{
    const fl_remote_file *file = context;
    char *bytes = fl_malloc(FL_LONGEST_EXTENT);
    bool ok = true;
    for (uint64_t at = 0, len = 0; ok && at < file->size; at += len) {
        fl_extents_lock();
        extent *from = fl_extent_at(file->ranges, at);
        len = from && from->filled > at ? FL_MIN(from->filled - at, FL_LONGEST_EXTENT) : 0;
        ok = len > 0 && fl_extent_copy(from, at, bytes, len);
        fl_extents_unlock();
        ok = ok && fl_write_all(descriptor, (fl_str){bytes, len});
    }
    free(bytes);
    return ok || fl_fail(err, FL_SYSTEM, "cannot store the download");
}

/* Moves a file that is now whole to where Python finds it. That also checks its hash. */
static void keep_whole(fl_remote_file *file)
{
    const fl_tree *tree = file->tree;
    fl_ranges *ranges = file->ranges;
    if (!tree->is_small || !file->version || ranges->was_kept ||
        fl_extents_held(ranges) < file->size)
        return;
    ranges->was_kept = true;
    fl_extents_unlock();
    fl_arena arena = {0};
    fl_hub_cache cache = tree->hub_cache;
    cache.arena = &arena;
    fl_hub_entry entry = {tree->commit,  fl_arena_format(&arena, "%s%s", tree->inside, file->name),
                          file->version, true,
                          file->size,    .is_fetched = true};
    fl_error err;
    bool is_wrong, ok = fl_hub_cache_add(&cache, &entry, write_whole, file, NULL, &is_wrong, &err);
    fl_extents_lock();
    ranges->whole = ok ? find_whole(file, &arena) : NULL;
    if (is_wrong && !ranges->failure)
        ranges->failure = copy_error(&err);
    if (ranges->whole || is_wrong)
        fl_range_cache_remove(ranges->key);

    fl_arena_free(&arena);
}

static bool fill_spool(void *context, fl_str bytes, fl_error *err)
{
    bool ok = fl_spool_append(&((fl_ranges *)context)->spool, bytes, err);
    fl_extents_lock();
    fl_extents_wake();
    fl_extents_unlock();
    return ok;
}

static void fetch_whole(void *context)
{
    fl_remote_file *file = context;
    fl_transfer transfer = {file, .take = fill_spool, .context = file->ranges};
    fl_error err;
    bool ok = fl_transfer_run(&transfer, fl_remote_job(), &err);
    free(transfer.location);
    fl_extents_lock();
    file->ranges->spool_failure = ok ? NULL : copy_error(&err);
    fl_extents_wake();
    fl_extents_unlock();
}

static void start_spooling(fl_remote_file *file)
{
    if (file->ranges->is_spooled)
        return;
    file->ranges->is_spooled = true;
    fl_job_warn(fl_remote_job(),
                "%s%s%s: its server gives no ranges, so all %s are fetched, and are not cached",
                file->tree->root, *file->name ? "/" : "", file->name,
                fl_size_text(file->size).text);
    fl_fetch_later(fetch_whole, file);
}

/* Readers use the first bytes while the rest are on their way. */
static bool fill(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    extent *to = context;
    memcpy(to->bytes + (to->filled - to->start), bytes.ptr, bytes.len);
    fl_extents_lock();
    to->filled += bytes.len;
    if (to->filled >= to->awaited && to->filled < to->end) {
        to->awaited = UINT64_MAX;
        fl_extents_wake();
    }
    fl_extents_unlock();
    return true;
}

static void keep_location(void *context, const char *url)
{
    fl_ranges *ranges = ((extent *)context)->file->ranges;
    fl_extents_lock();
    free(ranges->location);
    ranges->location = fl_strdup(url);
    fl_extents_wake();
    fl_extents_unlock();
}

/* The hub counts the redirects that it gives, and gives one for a file whose tag is a SHA-256. So
 * one request learns the link, and the others wait for it. Returns whether this is that one. */
static bool await_location(const fl_remote_file *file)
{
    fl_ranges *ranges = file->ranges;
    if (!file->tree->commit || fl_cstr(file->version).len != 64)
        return false;
    while (ranges->is_locating && !ranges->location)
        fl_extents_wait();
    if (ranges->location || ranges->was_located)
        return false;
    return ranges->is_locating = ranges->was_located = true;
}

static void fetch(void *context)
{
    extent *own = context;
    fl_remote_file *file = own->file;
    fl_ranges *ranges = file->ranges;
    fl_extents_lock();
    bool is_locating = await_location(file);
    fl_transfer transfer = {file,
                            own->start,
                            own->end,
                            fill,
                            own,
                            ranges->location ? fl_strdup(ranges->location) : NULL,
                            ranges->is_spooled,
                            keep_location};
    own->bytes = fl_malloc(own->end - own->start);
    fl_extents_unlock();

    fl_error err;
    bool ok = fl_transfer_run(&transfer, fl_remote_job(), &err);

    fl_extents_lock();
    if (is_locating)
        ranges->is_locating = false;
    free(transfer.location);
    if (transfer.lacks_ranges && ok)
        start_spooling(file);
    own->failure = ok ? NULL : copy_error(&err);

    own->users++;
    fl_extents_wake();
    fl_extents_unlock();

    /* What came before a stop may be all that the next run needs. */
    bool is_saved = ranges->key[0] && own->filled > own->start &&
                    (ok || err.status == FL_CANCELLED) &&
                    fl_range_cache_put(ranges->key, name_of(own->start, own->filled).text,
                                       (fl_str){own->bytes, own->filled - own->start});

    fl_extents_lock();
    own->users--;
    if (own->filled == own->end) {
        own->is_saved = is_saved;
        own->used_at = ++all.clock;
        FL_PUSH(all.in_memory, own);
        all.bytes_in_memory += own->end - own->start;
    }
    /* The last fetch does it, and counts until it is done. */
    if (ranges->fetches == 1)
        keep_whole(file);
    ranges->fetches--;
    free_memory();
    fl_extents_wake();
    fl_extents_unlock();
}

void fl_extents_fetch(fl_remote_file *file, uint64_t start, uint64_t end, uint64_t piece)
{
    fl_ranges *ranges = fl_ranges_of(file);
    if (file->lacks_ranges && file->size <= FL_LONGEST_EXTENT) {
        start = 0;
        end = piece = file->size;
    } else if (file->lacks_ranges) {
        start_spooling(file);
    }
    end = ranges->whole || ranges->is_spooled || ranges->failure || file->text
              ? 0
              : FL_MIN(end, file->size);
    while (start < end) {
        size_t place = place_of(ranges, start);
        uint64_t next = place < ranges->extents.count ? ranges->extents.items[place]->start : end;
        if (next <= start) {
            start = ranges->extents.items[place]->end;
            continue;
        }
        uint64_t gap = FL_MIN(end, next) - start, pieces = (gap + piece - 1) / piece;
        extent *made = insert(file, start, start + (gap + pieces - 1) / pieces);

        ranges->fetches++;
        fl_fetch_later(fetch, made);
    }
}
