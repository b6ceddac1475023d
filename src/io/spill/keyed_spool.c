/* A record is its key's length as a varint, the key, and the contents. The table has a byte of
 * length before each short record, and for any other IS_FAR and then a `far_record`. */
#include "io/spill/keyed_spool.h"

#include <stdlib.h>

#include "base/serial.h"
#include "base/tables/budget.h"
#include "base/tables/hash.h"
#include "base/tables/pages.h"

enum { LONGEST_SHORT = 39, IS_FAR = 255, PER_BUCKET = 8, NEAR = 1024, CACHE_LINE = 64 };
#define FURTHEST_AHEAD ((size_t)64 << 10)
#define WRITTEN_AT_ONCE ((size_t)256 << 10)
/* A process can have only so many mappings. */
#define LARGEST_MAPPED ((uint64_t)4 << 30)

typedef struct {
    uint64_t hash, offset, size;
} far_record;

/* What is sorted. */
typedef struct {
    uint64_t hash, number;
    unsigned char length;
    char bytes[LONGEST_SHORT];
} entry;

static size_t size_in_table(unsigned char length)
{
    return 1 + (length == IS_FAR ? sizeof(far_record) : length);
}

void fl_keyed_put(fl_keyed_batch *batch, fl_str key, fl_str contents)
{
    entry made = {fl_bytes_hash(key), .length = IS_FAR};
    if (1 + key.len + contents.len <= LONGEST_SHORT) {
        made.length = (unsigned char)(1 + key.len + contents.len);
        made.bytes[0] = (char)key.len;
        memcpy(made.bytes + 1, key.ptr, key.len);
        memcpy(made.bytes + 1 + key.len, contents.ptr, contents.len);
    } else {
        far_record far = {made.hash, .offset = batch->long_records.len};
        fl_save_text(&batch->long_records, key);
        fl_buf_str(&batch->long_records, contents);
        far.size = batch->long_records.len - far.offset;
        memcpy(made.bytes, &far, sizeof far);
    }
    fl_buf_add(&batch->entries, &made, sizeof made);
}

void fl_keyed_batch_free(fl_keyed_batch *batch)
{
    fl_buf_free(&batch->entries);
    fl_buf_free(&batch->long_records);
}

static fl_sorter *sorter_of(fl_keyed_spool *spool)
{
    if (!spool->unsorted)
        spool->unsorted = fl_sorter_new(sizeof(entry) / sizeof(uint64_t));
    return spool->unsorted;
}

bool fl_keyed_spool_add(fl_keyed_spool *spool, fl_keyed_batch *batch, fl_error *err)
{
    fl_str entries = fl_buf_view(&batch->entries), records = fl_buf_view(&batch->long_records);
    entry *each = (void *)batch->entries.data;
    uint64_t first = fl_sorter_count(sorter_of(spool));
    for (size_t i = 0; i < entries.len / sizeof *each; i++) {
        each[i].number = first + i;
        if (each[i].length != IS_FAR)
            continue;
        far_record far;
        memcpy(&far, each[i].bytes, sizeof far);
        far.offset += spool->records.size;
        memcpy(each[i].bytes, &far, sizeof far);
    }
    batch->entries.len = batch->long_records.len = 0;
    return fl_sorter_add(spool->unsorted, entries, err) &&
           fl_spool_append(&spool->records, records, err);
}

static uint64_t bucket_count(const fl_keyed_spool *spool)
{
    return (uint64_t)1 << (64 - spool->shift);
}

static void set_start(fl_keyed_spool *spool, uint64_t bucket, uint64_t start)
{
    spool->starts[bucket] = (uint32_t)start;
    while (spool->wraps.count < start >> 32)
        FL_PUSH(spool->wraps, bucket);
}

static uint64_t start_of(const fl_keyed_spool *spool, uint64_t bucket)
{
    uint64_t high = 0;
    while (high < spool->wraps.count && spool->wraps.items[high] <= bucket)
        high++;
    return high << 32 | spool->starts[bucket];
}

static bool write_table(fl_keyed_spool *spool, fl_job *job, fl_error *err)
{
    fl_buf unwritten = {0};
    uint64_t bucket = 0, size = 0;
    const uint64_t *words;
    bool ok;
    while ((ok = fl_sorter_next(spool->unsorted, &words, err)) && words) {
        const char *held = (const char *)words + offsetof(entry, length);
        while (bucket <= words[0] >> spool->shift)
            set_start(spool, bucket++, size);
        /* A copy of one size is the quickest. */
        memcpy(fl_buf_reserve(&unwritten, 1 + LONGEST_SHORT), held, 1 + LONGEST_SHORT);
        unwritten.len += size_in_table((unsigned char)*held);
        size += size_in_table((unsigned char)*held);
        if (unwritten.len < WRITTEN_AT_ONCE)
            continue;
        if (!(ok = fl_job_check(job, err) &&
                   fl_spool_append(&spool->table, fl_buf_view(&unwritten), err)))
            break;
        unwritten.len = 0;
    }
    while (bucket <= bucket_count(spool))
        set_start(spool, bucket++, size);
    ok = ok && fl_spool_append(&spool->table, fl_buf_view(&unwritten), err);
    fl_buf_free(&unwritten);
    return ok;
}

bool fl_keyed_spool_finish(fl_keyed_spool *spool, fl_job *job, fl_error *err)
{
    uint64_t budget = fl_memory_budget(),
             most_buckets = FL_MIN(2 * fl_sorter_count(sorter_of(spool)) / PER_BUCKET,
                                   budget / 4 / sizeof *spool->starts);
    spool->shift = 1 + __builtin_clzll(most_buckets | 2);
    spool->starts = fl_pages_new((bucket_count(spool) + 1) * sizeof *spool->starts);
    bool ok = write_table(spool, job, err);
    fl_sorter_free(spool->unsorted);
    spool->unsorted = NULL;
    if (ok && spool->table.size <= FL_MIN(budget / 4 * 3, LARGEST_MAPPED))
        spool->mapped = fl_spool_map(&spool->table);
    return ok;
}

void fl_keyed_spool_free(fl_keyed_spool *spool)
{
    if (spool->starts)
        fl_pages_free(spool->starts, (bucket_count(spool) + 1) * sizeof *spool->starts);
    fl_spool_unmap(&spool->table, spool->mapped);
    fl_spool_free(&spool->table);
    fl_spool_free(&spool->records);
    fl_sorter_free(spool->unsorted);
    free(spool->wraps.items);
}

void fl_keyed_find(const fl_keyed_spool *spool, fl_str key, fl_keyed_search *search)
{
    search->key = key;
    search->hash = fl_bytes_hash(key);
    search->next = start_of(spool, search->hash >> spool->shift);
    search->end = start_of(spool, (search->hash >> spool->shift) + 1);
    for (uint64_t at = search->next / CACHE_LINE * CACHE_LINE;
         spool->mapped && at < FL_MIN(search->end, search->next + NEAR); at += CACHE_LINE)
        __builtin_prefetch(spool->mapped + at);
}

/* Gives `size` bytes, and if it must read them, reads `wanted` at least. NULL on failure. */
static const char *view(fl_spool *spool, fl_spool_window *window, uint64_t offset, size_t size,
                        size_t wanted, fl_error *err)
{
    uint64_t skipped = offset - window->start;
    if (offset >= window->start && skipped + size <= window->bytes.len)
        return window->bytes.data + skipped;
    bool is_in_order = skipped <= window->bytes.len + NEAR;
    window->ahead = is_in_order ? FL_MIN(2 * window->ahead + size, FURTHEST_AHEAD) : 0;
    size_t len = FL_MIN(wanted + window->ahead, spool->size - offset);
    window->bytes.len = 0;
    window->start = offset;
    if (!fl_spool_read(spool, offset, fl_buf_reserve(&window->bytes, len), len, err))
        return NULL;
    window->bytes.len = len;
    return window->bytes.data;
}

bool fl_keyed_next(fl_keyed_spool *spool, fl_keyed_search *search, fl_str *contents, fl_error *err)
{
    *contents = (fl_str){0};
    while (search->next < search->end) {
        uint64_t rest = search->end - search->next;
        const char *held = spool->mapped ? spool->mapped + search->next
                                         : view(&spool->table, &search->table, search->next,
                                                FL_MIN(rest, 1 + LONGEST_SHORT),
                                                FL_MIN(rest, FURTHEST_AHEAD), err);
        if (!held)
            return false;
        fl_str record = {held + 1, (unsigned char)*held};
        search->next += size_in_table((unsigned char)*held);
        if (record.len == IS_FAR) {
            far_record far;
            memcpy(&far, record.ptr, sizeof far);
            if (far.hash != search->hash)
                continue;
            record = (fl_str){
                view(&spool->records, &search->records, far.offset, far.size, far.size, err),
                far.size};
            if (!record.ptr)
                return false;
        }
        if (fl_str_eq(fl_take_piece(&record), search->key)) {
            *contents = record;
            break;
        }
    }
    return true;
}

void fl_keyed_search_free(fl_keyed_search *search)
{
    fl_buf_free(&search->table.bytes);
    fl_buf_free(&search->records.bytes);
}
