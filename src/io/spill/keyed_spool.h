/* Records that are found by a key, which is compared exactly. They are in a temporary file, in a
 * table that is sorted by hash; memory holds where each bucket of that starts. One thread fills it,
 * and then any number may search it. */
#ifndef FL_IO_SPILL_KEYED_SPOOL_H
#define FL_IO_SPILL_KEYED_SPOOL_H

#include "base/buf.h"
#include "base/job.h"
#include "io/spill/sorter.h"
#include "io/spool.h"

/* Zero is empty. */
typedef struct {
    fl_sorter *unsorted;
    fl_spool table;     /* short records, and the places of the others ... */
    fl_spool records;   /* ... in this */
    const char *mapped; /* the table, if it is within the memory budget; else NULL */
    /* Where the buckets start, by a hash's top bits. They are small, to stay in the processor's
     * cache, so each 4 GiB adds the first bucket past it to `wraps`. */
    uint32_t *starts;
    FL_VEC(uint64_t) wraps;
    int shift;
} fl_keyed_spool;

/* Records on their way to a keyed spool. Zero is empty. */
typedef struct {
    fl_buf entries, long_records;
} fl_keyed_batch;

/* On any thread. */
void fl_keyed_put(fl_keyed_batch *batch, fl_str key, fl_str contents);
void fl_keyed_batch_free(fl_keyed_batch *batch);

/* Empties the batch. */
FL_MUST_USE bool fl_keyed_spool_add(fl_keyed_spool *spool, fl_keyed_batch *batch, fl_error *err);
/* Call it after the last batch. */
FL_MUST_USE bool fl_keyed_spool_finish(fl_keyed_spool *spool, fl_job *job, fl_error *err);
void fl_keyed_spool_free(fl_keyed_spool *spool);

/* Bytes of a spool. The longer they are asked for in their order, the more it reads ahead. */
typedef struct {
    fl_buf bytes;
    uint64_t start;
    size_t ahead;
} fl_spool_window;

/* One thread's search of one keyed spool. Zero is ready. */
typedef struct {
    fl_str key;
    uint64_t hash, next, end;
    fl_spool_window table, records;
} fl_keyed_search;

/* Borrows the key until the search is over. It starts to fetch the bucket from memory, so other
 * work before fl_keyed_next is nearly free. */
void fl_keyed_find(const fl_keyed_spool *spool, fl_str key, fl_keyed_search *search);
/* Gives the key's records in the order of adding, each until the next call; then a NULL `ptr`. */
FL_MUST_USE bool fl_keyed_next(fl_keyed_spool *spool, fl_keyed_search *search, fl_str *contents,
                               fl_error *err);
void fl_keyed_search_free(fl_keyed_search *search);

#endif
