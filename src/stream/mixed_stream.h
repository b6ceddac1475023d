/* Makes the stream of a mixture. */
#ifndef FL_STREAM_MIXED_STREAM_H
#define FL_STREAM_MIXED_STREAM_H

#include "stream/stream.h"

/* Takes over the draws and copies the rest, but for `drawn`, which it counts. */
FL_RETURNS_NONNULL fl_stream *fl_stream_of_mixture(fl_cache *cache, fl_key key,
                                                   const fl_mixture *mixture);

#endif
