/* Records that are found by a key. Memory holds a hash and a place for each, and the last few
 * megabytes; the records are in a spool, with their keys, so keys are compared exactly. One thread
 * fills it, and then any number may search it. */
#ifndef FL_IO_SPILL_KEYED_SPOOL_H
#define FL_IO_SPILL_KEYED_SPOOL_H

#include "io/spill/hash_index.h"

/* Zero is empty. */
typedef struct {
    fl_spool spool;
    fl_buf tail; /* what follows the spool's bytes */
    fl_sorter *entries;
    fl_hash_index *index;
} fl_keyed_spool;

/* Appends a record to a batch, on any thread. */
void fl_keyed_put(fl_buf *batch, fl_str key, fl_str contents);
FL_MUST_USE bool fl_keyed_spool_add(fl_keyed_spool *records, fl_str batch, fl_error *err);
/* Call it after the last batch. */
FL_MUST_USE bool fl_keyed_spool_finish(fl_keyed_spool *records, fl_job *job, fl_error *err);
void fl_keyed_spool_free(fl_keyed_spool *records);

/* One thread's search of one keyed spool. Zero is ready. */
typedef struct {
    fl_str key;
    fl_hash_search hashes;
    fl_buf window; /* bytes of the spool, ... */
    uint64_t window_start;
    size_t ahead; /* ... of which it reads more, the longer records are asked for in their order */
} fl_keyed_search;

/* Borrows the key until the search is over. */
FL_MUST_USE bool fl_keyed_find(fl_keyed_spool *records, fl_str key, fl_keyed_search *search,
                               fl_error *err);
/* Gives the key's records in the order of adding, each until the next call; then a NULL `ptr`. */
FL_MUST_USE bool fl_keyed_next(fl_keyed_spool *records, fl_keyed_search *search, fl_str *contents,
                               fl_error *err);
void fl_keyed_search_free(fl_keyed_search *search);

#endif
