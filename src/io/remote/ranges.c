#include "io/remote/ranges.h"

#include <assert.h>
#include <stdlib.h>

#include "io/remote/extents.h"
#include "io/remote/fetchers.h"
#include "io/remote/range_cache.h"
#include "io/remote/transfer.h"

#define KIB ((uint64_t)1 << 10)
/* A chunk of text with the record that ends it. */
#define LEAST_FETCH (320 * KIB)
#define FOOTER (64 * KIB)
/* Ranges grow to whole blocks, and those that then lie this near are one request. */
#define BLOCK (4 * KIB)
#define NEAR (8 * KIB)
#define LEAST_RUN (1024 * KIB)
#define MOST_AHEAD (32768 * KIB)
/* What a request costs, in the bytes that would have come meanwhile. */
#define FILE_COST (256 * KIB)

/* For a reader that does not say what it will read: the further it has gone in order, the more is
 * fetched ahead of it, on into the next files. */
static void read_ahead(fl_remote_file *file, uint64_t offset, uint64_t end)
{
    fl_ranges *ranges = file->ranges;
    if (offset > ranges->reached + FL_LONGEST_EXTENT || offset + 2 * MOST_AHEAD < ranges->reached) {
        ranges->run = 0;
        ranges->reached = offset;
    }
    if (end <= ranges->reached)
        return;
    ranges->run += end - FL_MAX(offset, ranges->reached);
    ranges->reached = end;
    if (end == file->size && file->next)
        fl_ranges_of(file->next)->run = ranges->run + FILE_COST;
    if (ranges->run < LEAST_RUN)
        return;
    uint64_t ahead = FL_MIN(ranges->run / 2, MOST_AHEAD), piece = 256 * KIB;
    while (piece < FL_LONGEST_EXTENT && 8 * piece < ahead)
        piece *= 2;
    for (uint64_t until = (end + ahead) / piece * piece; file && until > end;) {
        fl_extents_fetch(file, end, until, piece);
        until -= FL_MIN(until, file->size + FILE_COST / 2);
        end = 0;
        file = file->next;
    }
}

static bool is_read_from_end(const fl_remote_file *file, const char *formats)
{
    const char *name = *file->name ? file->name : file->tree->root;
    fl_str packing = fl_path_packing(name);
    return fl_str_word_index(formats, packing.len ? packing : fl_path_format(name)) != FL_NONE;
}

static void fetch_ends(fl_remote_file *file)
{
    uint64_t footer = file->size > LEAST_FETCH ? (file->size - FOOTER) / BLOCK * BLOCK : 0;
    fl_extents_fetch(file, footer, file->size, FL_LONGEST_EXTENT);
    fl_extents_fetch(file, 0, BLOCK, BLOCK);
}

void fl_ranges_open(fl_remote_file *file)
{
    fl_extents_lock();
    fl_ranges *ranges = fl_ranges_of(file);
    if (is_read_from_end(file, "parquet parq pq zip xlsx"))
        fetch_ends(file);
    if (is_read_from_end(file, "parquet parq pq")) {
        ranges->is_planned = true;
        if (file->next)
            fl_ranges_of(file->next)->streak = ranges->streak + 1;
        fl_remote_file *next = file->next;
        for (size_t i = 0; next && i < FL_MIN(4 * ranges->streak, FL_MOST_FETCHERS); i++) {
            fetch_ends(next);
            next = next->next;
        }
    }
    fl_extents_unlock();
}

void fl_ranges_chain(fl_remote_file *file, fl_remote_file *next)
{
    fl_extents_lock();
    file->next = next;
    fl_extents_unlock();
}

static int compare_starts(const void *first, const void *second)
{
    uint64_t a = ((const fl_byte_range *)first)->start, b = ((const fl_byte_range *)second)->start;
    return (a > b) - (a < b);
}

void fl_ranges_expect(fl_remote_file *file, fl_byte_range *ranges, size_t count)
{
    if (count > 1)
        qsort(ranges, count, sizeof *ranges, compare_starts);
    fl_extents_lock();
    fl_ranges_of(file)->is_planned = true;
    for (size_t i = 0; i < count;) {
        uint64_t start = ranges[i].start / BLOCK * BLOCK, end = start;
        for (; i < count && ranges[i].start - start <= end - start + NEAR; i++)
            end = FL_MAX(end, FL_MIN(ranges[i].end, file->size));
        fl_extents_fetch(file, start, (end + BLOCK - 1) / BLOCK * BLOCK, FL_LONGEST_EXTENT);
    }
    fl_extents_unlock();
}

/* This and the next two give up the lock for a while. Each sets `*got`, or leaves the read to be
 * tried again, or returns a failure. */

static void read_whole(fl_ranges *ranges, uint64_t offset, char *bytes, size_t len, size_t *got)
{
    char *path = fl_strdup(ranges->whole);
    fl_extents_unlock();
    *got = fl_range_cache_read(path, offset, bytes, len, false) ? len : 0;
    free(path);
    fl_extents_lock();
    if (*got == 0) {
        free(ranges->whole);
        ranges->whole = NULL;
    }
}

static const fl_error *read_spooled(fl_ranges *ranges, uint64_t offset, char *bytes, size_t len,
                                    size_t *got, fl_error *own)
{
    if (ranges->spool.size < offset + len) {
        if (!ranges->spool_failure)
            fl_extents_wait();
        return ranges->spool_failure;
    }
    fl_extents_unlock();
    *got = fl_spool_read(&ranges->spool, offset, bytes, len, own) ? len : 0;
    fl_extents_lock();
    return *got ? NULL : own;
}

static const fl_error *read_extent(fl_remote_file *file, uint64_t offset, char *bytes, size_t len,
                                   size_t *got)
{
    fl_ranges *ranges = file->ranges;
    uint64_t missing = offset;
    for (const fl_extent_of_bytes *held;
         missing < offset + len && (held = fl_extent_at(ranges, missing));)
        missing = held->end;
    if (missing < offset + len)
        fl_extents_fetch(file, missing,
                         FL_MAX(offset + len, missing + (ranges->is_planned ? BLOCK : LEAST_FETCH)),
                         FL_LONGEST_EXTENT);
    fl_extent_of_bytes *from = fl_extent_at(ranges, offset);
    if (!from) /* it is being spooled now */
        return NULL;
    uint64_t end = FL_MIN(offset + len, from->end);
    if (from->filled >= end) {
        *got = fl_extent_copy(from, offset, bytes, end - offset) ? end - offset : 0;
        return NULL;
    }
    if (from->failure)
        return from->failure;
    from->awaited = FL_MIN(from->awaited, end);
    fl_fetch_sooner(from);
    fl_extents_wait();
    return NULL;
}

bool fl_ranges_read(fl_remote_file *file, uint64_t offset, void *bytes, size_t len, size_t *got,
                    fl_error *err)
{
    len = offset < file->size ? FL_MIN(len, file->size - offset) : 0;
    *got = file->text ? len : 0;
    if (*got > 0)
        memcpy(bytes, file->text + offset, len);
    assert(fl_may_wait());
    fl_extents_lock();
    fl_ranges *ranges = fl_ranges_of(file);
    while (len > 0 && *got == 0 && !ranges->failure) {
        const fl_error *failure = NULL;
        fl_error own;
        if (ranges->whole)
            read_whole(ranges, offset, bytes, len, got);
        else
            failure = ranges->is_spooled ? read_spooled(ranges, offset, bytes, len, got, &own)
                                         : read_extent(file, offset, bytes, len, got);
        if (failure && !ranges->failure)
            *(ranges->failure = FL_NEW(fl_error)) = *failure;
    }
    bool ok = !ranges->failure;
    if (!ok)
        *err = *ranges->failure;
    else if (!ranges->is_planned)
        read_ahead(file, offset, offset + *got);
    fl_extents_unlock();
    return ok;
}

static bool append(void *spool, fl_str bytes, fl_error *err)
{
    return fl_spool_append(spool, bytes, err);
}

bool fl_ranges_find_size(fl_remote_file *file, fl_job *job, fl_error *err)
{
    fl_extents_lock();
    fl_ranges *ranges = fl_ranges_of(file);
    ranges->is_spooled = true;
    fl_extents_unlock();
    fl_transfer transfer = {file, .take = append, .context = &ranges->spool};
    bool ok = fl_transfer_run(&transfer, job, err);
    free(transfer.location);
    file->size = ranges->spool.size;
    return ok;
}

uint64_t fl_ranges_unfetched(fl_remote_file *file)
{
    fl_extents_lock();
    const fl_ranges *ranges = fl_ranges_of(file);
    uint64_t held = ranges->whole || file->text ? file->size
                    : ranges->is_spooled        ? ranges->spool.size
                                                : fl_extents_held(ranges);
    fl_extents_unlock();
    return file->size - held;
}

bool fl_ranges_check(fl_remote_file *file, fl_error *err)
{
    fl_extents_lock();
    const fl_ranges *ranges = file->ranges;
    /* A whole file's hash is checked on its way into the hub's cache. */
    while (ranges && ranges->fetches > 0 && fl_extents_held(ranges) == file->size)
        fl_extents_wait();
    bool ok = !ranges || !ranges->failure;
    if (!ok)
        *err = *ranges->failure;
    fl_extents_unlock();
    return ok;
}
