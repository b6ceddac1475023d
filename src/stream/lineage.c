#include "stream/lineage.h"

#include "stream/stream_internal.h"

bool fl_stream_has_stage(const fl_stream *stream, const char *name)
{
    for (; stream; stream = stream->input)
        if (stream->op && strcmp(stream->op->name, name) == 0)
            return true;
    return false;
}
