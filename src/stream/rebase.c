/* A stream's operators, applied to other rows. */
#include <assert.h>

#include "stream/stream_internal.h"

fl_stream *fl_stream_rebase(fl_stream *stream, const fl_stream *upstream, fl_stream *rows,
                            fl_error *err)
{
    if (stream == upstream)
        return fl_stream_ref(rows);
    assert(stream->op);
    fl_stream *input = fl_stream_rebase(stream->input, upstream, rows, err),
              *link = !input ? NULL
                      : stream->kind == FL_LINK_ALIAS
                          ? fl_stream_retype(input, stream->schema, stream->op)
                          : fl_stream_apply(input, stream->op, err);
    fl_stream_unref(input);
    return link;
}
