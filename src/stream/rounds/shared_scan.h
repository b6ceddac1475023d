/* Has a plan's shards index a source of many text files, each a run of the files. */
#ifndef FL_STREAM_ROUNDS_SHARED_SCAN_H
#define FL_STREAM_ROUNDS_SHARED_SCAN_H

#include "dataset/source.h"
#include "stream/cache.h"

/* Does nothing outside a plan in rounds, or for any other source. `key` is the source's. */
FL_MUST_USE bool fl_share_scan(fl_cache *cache, fl_source *source, fl_key key, fl_job *job,
                               fl_error *err);

#endif
