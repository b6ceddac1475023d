#include <stdlib.h>

#include "stream/executor.h"
#include "stream/pass.h"

static bool run_and_explain(fl_stream *stream, const fl_pass *pass, fl_chunk_range chunks,
                            fl_job *job, fl_error *err)
{
    bool ok = fl_execute(stream, pass, chunks, job, err);
    if (stream->source)
        fl_source_explain(stream->source, job);
    for (size_t i = 0; stream->mixing && i < stream->mixing->mixture.count; i++)
        if (stream->mixing->states[i].is_read_in_place)
            fl_source_explain(stream->mixing->mixture.inputs[i].rows->source, job);
    return ok;
}

bool fl_pass_run(fl_stream *stream, const fl_pass *pass, fl_job *job, fl_error *err)
{
    return run_and_explain(stream, pass, (fl_chunk_range){0, SIZE_MAX}, job, err);
}

bool fl_pass_run_range(fl_stream *stream, const fl_pass *pass, fl_stream *upstream, uint64_t first,
                       uint64_t end, fl_job *job, fl_error *err)
{
    if (first >= end)
        return true;
    fl_chunk_range chunks = {first == 0 ? 0 : fl_index_chunk_at(upstream->index, first),
                             end == UINT64_MAX ? SIZE_MAX
                                               : fl_index_chunk_at(upstream->index, end - 1) + 1};
    return run_and_explain(stream, pass, chunks, job, err);
}

static void *open_buffer(void *context)
{
    (void)context;
    return FL_NEW(fl_buf);
}

static bool add_row(void *context, void *buffer, const fl_row *row, fl_arena *arena, fl_error *err)
{
    const fl_byte_pass *pass = context;
    return pass->add(pass->context, row, arena, buffer, err);
}

static bool take_buffer(void *context, void *buffer, bool *enough, fl_error *err)
{
    (void)enough;
    const fl_byte_pass *pass = context;
    fl_str bytes = fl_buf_view(buffer);
    ((fl_buf *)buffer)->len = 0;
    return pass->take(pass->context, bytes, err);
}

static void close_buffer(void *context, void *buffer)
{
    (void)context;
    fl_buf_free(buffer);
    free(buffer);
}

fl_pass fl_pass_of_bytes(const fl_byte_pass *pass)
{
    return (fl_pass){pass->activity, pass->reads, (void *)pass, .open = open_buffer,
                     add_row,        take_buffer, close_buffer};
}

bool fl_byte_pass_run(fl_stream *stream, const fl_byte_pass *pass, fl_job *job, fl_error *err)
{
    fl_pass general = fl_pass_of_bytes(pass);
    return fl_pass_run(stream, &general, job, err);
}

void fl_put_value(fl_buf *out, fl_value value)
{
    fl_row_save(&(fl_row){.value = value}, out);
}

fl_value fl_take_value(fl_str *bytes, fl_arena *arena)
{
    return fl_row_load(bytes, arena).value;
}
