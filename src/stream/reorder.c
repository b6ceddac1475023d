/* A sort or shuffle holds row numbers in memory, and the rows themselves in a spool. */
#include <stdlib.h>

#include "stream/pass.h"
#include "stream/stream_internal.h"
#include "value/json.h"

typedef struct {
    fl_buf bytes;
    FL_VEC(uint64_t) starts, positions;
} saved_rows;

static void *open_partial(void *context)
{
    (void)context;
    return FL_NEW(saved_rows);
}

static bool save_row(void *context, void *partial, const fl_row *row, fl_arena *arena,
                     fl_error *err)
{
    (void)context, (void)arena, (void)err;
    saved_rows *rows = partial;
    fl_row stored = *row;
    stored.value = row->json.len ? fl_null() : row->value;
    FL_PUSH(rows->starts, rows->bytes.len);
    FL_PUSH(rows->positions, row->position);
    fl_row_save(&stored, &rows->bytes);
    return true;
}

static bool append(void *context, void *partial, bool *enough, fl_error *err)
{
    (void)enough;
    fl_stream *stream = context;
    saved_rows *rows = partial;
    uint64_t offset = stream->spool.size;
    bool ok = fl_spool_append(&stream->spool, fl_buf_view(&rows->bytes), err);
    FL_PUSH(rows->starts, rows->bytes.len);
    for (size_t i = 0; ok && i < rows->positions.count; i++)
        stream->stored[rows->positions.items[i]] = (fl_stored_row){
            offset + rows->starts.items[i], rows->starts.items[i + 1] - rows->starts.items[i]};
    rows->bytes.len = rows->starts.count = rows->positions.count = 0;
    return ok;
}

static void close_partial(void *context, void *partial)
{
    (void)context;
    saved_rows *rows = partial;
    fl_buf_free(&rows->bytes);
    free(rows->starts.items);
    free(rows->positions.items);
    free(rows);
}

static bool store_rows(fl_stream *stream, fl_chunk_range chunks, const fl_stream *pick, fl_job *job,
                       fl_error *err)
{
    const fl_selection *order = &stream->selection;
    size_t chunk_count = fl_index_read(stream->index).chunks, wanted = 0;
    fl_selection needed = fl_selection_none(order->total);
    if (!stream->stored)
        stream->stored = fl_calloc(order->total, sizeof *stream->stored);
    for (size_t chunk = chunks.first; chunk < FL_MIN(chunks.end, chunk_count); chunk++) {
        if (pick && fl_pick_skips(pick, chunk))
            continue;
        wanted++;
        uint64_t end = FL_MIN((chunk + 1) * FL_REORDER_CHUNK, order->count);
        for (uint64_t i = chunk * FL_REORDER_CHUNK; i < end; i++)
            if (stream->stored[order->order[i]].size == 0)
                fl_selection_add(&needed, order->order[i]);
    }
    bool is_needed = needed.count > 0;
    fl_stream *rows = fl_stream_select(stream->input, &needed, NULL);
    fl_pass pass = {
        "reordering", {.or_written = FL_AS_JSON}, stream, .open = open_partial, save_row, append,
        close_partial};
    bool ok = !is_needed || fl_pass_run(rows, &pass, job, err);
    fl_stream_unref(rows);
    stream->is_all_stored = ok && wanted == chunk_count;
    return ok;
}

bool fl_reorder_store(fl_stream *stream, fl_chunk_range chunks, const fl_stream *pick, fl_job *job,
                      fl_error *err)
{
    if (!fl_job_lock(job, &stream->storing, err))
        return false;
    bool ok = stream->is_all_stored || store_rows(stream, chunks, pick, job, err);
    pthread_mutex_unlock(&stream->storing);
    return ok;
}

bool fl_reorder_read(fl_stream *stream, uint64_t position, const fl_projection *wanted,
                     fl_buf *bytes, fl_arena *arena, fl_row *out, fl_error *err)
{
    fl_stored_row stored = stream->stored[stream->selection.order[position]];
    char *room = fl_buf_reserve(bytes, stored.size);
    if (stored.size == 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "the rows have changed since they were counted; open the source again");
    if (!fl_spool_read(&stream->spool, stored.offset, room, stored.size, err))
        return false;
    *out = fl_row_load(&(fl_str){room, stored.size}, arena);
    if (wanted->or_written && !(wanted->or_written & FL_AS_JSON))
        wanted = NULL;
    return out->json.len == 0 ||
           fl_json_parse_fields(out->json, wanted, arena, &out->value, NULL, err);
}
