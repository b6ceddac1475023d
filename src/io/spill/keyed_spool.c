#include "io/spill/keyed_spool.h"

#include "base/serial.h"
#include "base/tables/budget.h"
#include "base/tables/hash.h"

/* An entry's value is a record's offset, and below that its size, or LONG for any larger. */
#define SIZE_BITS 16
#define LONG (((size_t)1 << SIZE_BITS) - 1)
#define LONGEST_TAIL ((uint64_t)4 << 20)
#define NEAR 1024
#define FURTHEST_AHEAD ((size_t)64 << 10)

void fl_keyed_put(fl_buf *batch, fl_str key, fl_str contents)
{
    fl_buf_varint(batch, key.len);
    fl_buf_varint(batch, contents.len);
    fl_buf_str(batch, key);
    fl_buf_str(batch, contents);
}

/* It needs only the record's first bytes. */
static size_t measure(fl_str record, size_t *key_start, size_t *key_end)
{
    fl_str rest = record;
    size_t key = fl_take_number(&rest), contents = fl_take_number(&rest);
    *key_start = record.len - rest.len;
    *key_end = *key_start + key;
    return *key_end + contents;
}

static fl_sorter *entries_of(fl_keyed_spool *records)
{
    if (!records->entries)
        records->entries = fl_sorter_new(FL_HASH_ENTRY_WORDS);
    return records->entries;
}

bool fl_keyed_spool_add(fl_keyed_spool *records, fl_str batch, fl_error *err)
{
    fl_buf entries = {0};
    uint64_t offset = records->spool.size + records->tail.len;
    for (size_t at = 0, size, start, end; at < batch.len; at += size) {
        size = measure(fl_str_from(batch, at), &start, &end);
        fl_hash_entry entry = {fl_bytes_hash(fl_str_slice(batch, at + start, at + end)),
                               (offset + at) << SIZE_BITS | FL_MIN(size, LONG)};
        fl_buf_add(&entries, &entry, sizeof entry);
    }
    bool ok = fl_sorter_add(entries_of(records), fl_buf_view(&entries), err);
    fl_buf_free(&entries);
    if (records->tail.len + batch.len <= FL_MIN(LONGEST_TAIL, fl_memory_budget() / 8)) {
        fl_buf_str(&records->tail, batch);
        return ok;
    }
    ok = ok && fl_spool_append(&records->spool, fl_buf_view(&records->tail), err) &&
         fl_spool_append(&records->spool, batch, err);
    records->tail.len = 0;
    return ok;
}

bool fl_keyed_spool_finish(fl_keyed_spool *records, fl_job *job, fl_error *err)
{
    records->index = fl_hash_index_new(entries_of(records), job, err);
    fl_sorter_free(records->entries);
    records->entries = NULL;
    return records->index;
}

void fl_keyed_spool_free(fl_keyed_spool *records)
{
    fl_spool_free(&records->spool);
    fl_buf_free(&records->tail);
    fl_sorter_free(records->entries);
    fl_hash_index_free(records->index);
}

bool fl_keyed_find(fl_keyed_spool *records, fl_str key, fl_keyed_search *search, fl_error *err)
{
    search->key = key;
    return fl_hash_index_find(records->index, fl_bytes_hash(key), &search->hashes, err);
}

static bool view(fl_keyed_spool *records, fl_keyed_search *search, uint64_t offset, size_t size,
                 fl_str *out, fl_error *err)
{
    uint64_t spooled = records->spool.size, skipped = offset - search->window_start;
    if (offset >= spooled) {
        *out = (fl_str){records->tail.data + (offset - spooled), size};
        return true;
    }
    if (offset < search->window_start || skipped + size > search->window.len) {
        bool is_in_order = skipped <= search->window.len + NEAR;
        search->ahead = is_in_order ? FL_MIN(2 * search->ahead + size, FURTHEST_AHEAD) : 0;
        size_t len = FL_MIN(size + search->ahead, spooled - offset);
        search->window.len = skipped = 0;
        search->window_start = offset;
        if (!fl_spool_read(&records->spool, offset, fl_buf_reserve(&search->window, len), len, err))
            return false;
        search->window.len = len;
    }
    *out = (fl_str){search->window.data + skipped, size};
    return true;
}

bool fl_keyed_next(fl_keyed_spool *records, fl_keyed_search *search, fl_str *contents,
                   fl_error *err)
{
    for (*contents = (fl_str){0}; !contents->ptr;) {
        uint64_t place;
        bool found;
        fl_str record;
        if (!fl_hash_index_next(records->index, &search->hashes, &place, &found, err) ||
            (found && !view(records, search, place >> SIZE_BITS, place & LONG, &record, err)))
            return false;
        if (!found)
            break;
        size_t start, end, size = measure(record, &start, &end);
        if (size > record.len && !view(records, search, place >> SIZE_BITS, size, &record, err))
            return false;
        if (fl_str_eq(fl_str_slice(record, start, end), search->key))
            *contents = fl_str_from(record, end);
    }
    return true;
}

void fl_keyed_search_free(fl_keyed_search *search)
{
    fl_buf_free(&search->hashes.read);
    fl_buf_free(&search->window);
}
