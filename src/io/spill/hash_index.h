/* Finds the numbers that were filed under a 64-bit hash. It takes about 19 bytes an entry, and past
 * the memory budget it keeps the entries in a spool. Any number of threads may search it. */
#ifndef FL_IO_SPILL_HASH_INDEX_H
#define FL_IO_SPILL_HASH_INDEX_H

#include "base/buf.h"
#include "base/job.h"
#include "io/spill/sorter.h"
#include "io/spool.h"

typedef struct {
    uint64_t hash; /* well mixed */
    uint64_t value;
} fl_hash_entry;

#define FL_HASH_ENTRY_WORDS 2

typedef struct {
    uint64_t count;
    uint64_t *filter; /* three bits of one word for each hash */
    uint64_t filter_mask;
    uint64_t *starts; /* of the entries, by a hash's top bits */
    int shift;
    fl_hash_entry *entries; /* ascending; NULL if they are in the spool */
    fl_spool spool;
} fl_hash_index;

/* Drains a sorter of fl_hash_entry. Returns NULL on failure. */
fl_hash_index *fl_hash_index_new(fl_sorter *entries, fl_job *job, fl_error *err);
/* Accepts NULL. */
void fl_hash_index_free(fl_hash_index *index);

static inline uint64_t fl_filter_bits(uint64_t hash)
{
    return (uint64_t)1 << (hash >> 58) | (uint64_t)1 << (hash >> 52 & 63) |
           (uint64_t)1 << (hash >> 46 & 63);
}

/* False for most hashes that it lacks, from one word of memory. */
static inline bool fl_hash_index_may_have(const fl_hash_index *index, uint64_t hash)
{
    return (~index->filter[hash & index->filter_mask] & fl_filter_bits(hash)) == 0;
}

/* One thread's search. Zero is ready; free `read` after the last. */
typedef struct {
    uint64_t hash, next, end;
    fl_buf read;         /* entries from the spool, ... */
    uint64_t first_read; /* ... from this one on */
} fl_hash_search;

FL_MUST_USE bool fl_hash_index_find(fl_hash_index *index, uint64_t hash, fl_hash_search *search,
                                    fl_error *err);
/* Gives the hash's values in ascending order, and then sets `*found` to false. */
FL_MUST_USE bool fl_hash_index_next(fl_hash_index *index, fl_hash_search *search, uint64_t *value,
                                    bool *found, fl_error *err);

#endif
