/* Has the chunks of a remote source fetched before a pass reaches them. Threads share one. */
#ifndef FL_DATASET_READ_AHEAD_H
#define FL_DATASET_READ_AHEAD_H

#include "dataset/source.h"

typedef struct {
    fl_source *source;
    const fl_projection *wanted;
    size_t first, end; /* the chunks of the pass */
    /* Optional. Whether the pass will not read a chunk. */
    bool (*skips)(const void *context, size_t chunk);
    const void *context;

    /* The rest start as zero. */
    _Atomic bool is_busy;
    size_t next;            /* the first chunk that is not expected yet */
    uint64_t bytes, chunks; /* that have been */
} fl_read_ahead;

/* Call it as the pass comes to a chunk. A pass may stop early, so the lead starts small. */
void fl_read_ahead_of(fl_read_ahead *ahead, size_t chunk);

#endif
