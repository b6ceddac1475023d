/* Which stages have made a stream. */
#ifndef FL_STREAM_LINEAGE_H
#define FL_STREAM_LINEAGE_H

#include "stream/stream.h"

/* Whether it has an operator of the stage with that name. A mixture's inputs do not count. */
bool fl_stream_has_stage(const fl_stream *stream, const char *name);

#endif
