#include "io/spill/hash_index.h"

#include <stdlib.h>

#include "base/tables/budget.h"
#include "base/tables/pages.h"

#define PER_BUCKET 4
#define PER_SPILLED_BUCKET 32
#define PER_FILTER_WORD 6
#define MOST_READ 256 /* entries at a time */
#define WRITTEN_AT_ONCE ((size_t)64 << 10)

/* The bits of the largest power of two that is no more than `limit`, and at least 2. */
static int bits_within(uint64_t limit)
{
    return 63 - __builtin_clzll(limit | 2);
}

static uint64_t bucket_count(const fl_hash_index *index)
{
    return (uint64_t)1 << (64 - index->shift);
}

void fl_hash_index_free(fl_hash_index *index)
{
    if (!index)
        return;
    fl_pages_free(index->filter, (index->filter_mask + 1) * sizeof *index->filter);
    fl_pages_free(index->starts, (bucket_count(index) + 1) * sizeof *index->starts);
    fl_pages_free(index->entries, index->count * sizeof *index->entries);
    fl_spool_free(&index->spool);
    free(index);
}

static bool fill(fl_hash_index *index, fl_sorter *entries, fl_job *job, fl_error *err)
{
    fl_buf unwritten = {0};
    uint64_t bucket = 0;
    bool ok = true;
    for (uint64_t i = 0; ok && i < index->count; i++) {
        const uint64_t *words;
        if (!(ok = fl_sorter_next(entries, &words, err) && (i % 4096 || fl_job_check(job, err))))
            break;
        fl_hash_entry entry = {words[0], words[1]};
        while (bucket <= entry.hash >> index->shift)
            index->starts[bucket++] = i;
        index->filter[entry.hash & index->filter_mask] |= fl_filter_bits(entry.hash);
        if (index->entries) {
            index->entries[i] = entry;
            continue;
        }
        fl_buf_add(&unwritten, &entry, sizeof entry);
        if (unwritten.len >= WRITTEN_AT_ONCE || i + 1 == index->count) {
            ok = fl_spool_append(&index->spool, fl_buf_view(&unwritten), err);
            unwritten.len = 0;
        }
    }
    while (bucket <= bucket_count(index))
        index->starts[bucket++] = index->count;
    fl_buf_free(&unwritten);
    return ok;
}

fl_hash_index *fl_hash_index_new(fl_sorter *entries, fl_job *job, fl_error *err)
{
    fl_hash_index *index = FL_NEW(fl_hash_index);
    uint64_t count = index->count = fl_sorter_count(entries),
             most_words = fl_memory_budget() / 4 / sizeof(uint64_t);
    bool fits = count * sizeof(fl_hash_entry) <= fl_memory_budget() / 4 * 3;
    index->shift =
        64 - bits_within(FL_MIN(2 * count / (fits ? PER_BUCKET : PER_SPILLED_BUCKET), most_words));
    index->filter_mask =
        ((uint64_t)1 << bits_within(FL_MIN(2 * count / PER_FILTER_WORD, most_words))) - 1;
    index->filter = fl_pages_new((index->filter_mask + 1) * sizeof *index->filter);
    index->starts = fl_pages_new((bucket_count(index) + 1) * sizeof *index->starts);
    index->entries = fits ? fl_pages_new(count * sizeof *index->entries) : NULL;
    if (fill(index, entries, job, err))
        return index;
    fl_hash_index_free(index);
    return NULL;
}

/* From the spool it reads on towards `end`, for the entries that will be asked for next. */
static inline bool entry_at(fl_hash_index *index, fl_hash_search *search, uint64_t place,
                            uint64_t end, fl_hash_entry *out, fl_error *err)
{
    if (index->entries) {
        *out = index->entries[place];
        return true;
    }
    if (place - search->first_read >= search->read.len / sizeof *out) {
        size_t len = FL_MIN(end - place, MOST_READ) * sizeof *out;
        search->read.len = 0;
        if (!fl_spool_read(&index->spool, place * sizeof *out, fl_buf_reserve(&search->read, len),
                           len, err))
            return false;
        search->read.len = len;
        search->first_read = place;
    }
    memcpy(out, search->read.data + (place - search->first_read) * sizeof *out, sizeof *out);
    return true;
}

bool fl_hash_index_find(fl_hash_index *index, uint64_t hash, fl_hash_search *search, fl_error *err)
{
    const uint64_t *start = &index->starts[hash >> index->shift];
    search->hash = hash;
    search->read.len = 0;
    search->next = start[0];
    search->end = index->entries || fl_hash_index_may_have(index, hash) ? start[1] : start[0];
    /* A bucket is long where one hash has very many values. */
    for (uint64_t end = search->end; end - search->next > (index->entries ? 16 : MOST_READ);) {
        uint64_t middle = search->next + (end - search->next) / 2;
        fl_hash_entry entry;
        if (!entry_at(index, search, middle, middle + 1, &entry, err))
            return false;
        *(entry.hash < hash ? &search->next : &end) = middle;
    }
    return true;
}

bool fl_hash_index_next(fl_hash_index *index, fl_hash_search *search, uint64_t *value, bool *found,
                        fl_error *err)
{
    for (*found = false; !*found && search->next < search->end; search->next++) {
        fl_hash_entry entry;
        if (!entry_at(index, search, search->next, search->end, &entry, err))
            return false;
        if (entry.hash > search->hash)
            break;
        *found = entry.hash == search->hash;
        *value = entry.value;
    }
    return true;
}
