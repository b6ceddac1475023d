/* A sort or shuffle holds row numbers in memory, and the rows themselves in a spool. */
#include <stdlib.h>

#include "pipeline/stream_parts.h"
#include "value/json.h"

typedef struct {
    fl_stream *stream;
    uint64_t *offsets;
    uint64_t next; /* the first position whose offset is not set */
} storing;

typedef struct {
    fl_buf bytes;
    FL_VEC(uint64_t) starts, positions;
} packed_rows;

static void *open_part(void *context)
{
    (void)context;
    return FL_NEW(packed_rows);
}

static bool pack(void *context, void *part, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)context, (void)arena, (void)err;
    packed_rows *rows = part;
    fl_row stored = *row;
    stored.value = row->json.len ? fl_null() : row->value;
    FL_PUSH(rows->starts, rows->bytes.len);
    FL_PUSH(rows->positions, row->position);
    fl_row_pack(&stored, &rows->bytes);
    return true;
}

static bool append(void *context, void *part, bool *enough, fl_error *err)
{
    (void)enough;
    storing *store = context;
    packed_rows *rows = part;
    for (size_t i = 0; i < rows->starts.count; i++)
        while (store->next <= rows->positions.items[i])
            store->offsets[store->next++] = store->stream->spool.size + rows->starts.items[i];
    bool ok = fl_spool_append(&store->stream->spool, fl_buf_view(&rows->bytes), err);
    rows->bytes.len = rows->starts.count = rows->positions.count = 0;
    return ok;
}

static void close_part(void *context, void *part)
{
    (void)context;
    packed_rows *rows = part;
    fl_buf_free(&rows->bytes);
    free(rows->starts.items);
    free(rows->positions.items);
    free(rows);
}

static bool store_rows(fl_stream *stream, fl_job *job, fl_error *err)
{
    uint64_t total = stream->selection.total;
    fl_selection needed = fl_selection_none(total);
    for (uint64_t i = 0; i < stream->selection.count; i++)
        fl_selection_add(&needed, stream->selection.order[i]);
    fl_stream *rows = fl_stream_select(stream->input, &needed, NULL);
    storing store = {stream, fl_calloc(total + 1, sizeof(uint64_t)), 0};
    fl_sweep sweep = {
        "reordering", {.or_written = FL_AS_JSON}, &store, .open_part = open_part, pack, append,
        close_part};
    bool ok = fl_stream_sweep(rows, &sweep, job, err);
    fl_stream_unref(rows);
    while (store.next <= total)
        store.offsets[store.next++] = stream->spool.size;
    if (ok)
        stream->offsets = store.offsets;
    else
        free(store.offsets);
    return ok;
}

bool fl_reorder_store(fl_stream *stream, fl_job *job, fl_error *err)
{
    if (!fl_job_lock(job, &stream->storing, err))
        return false;
    bool ok = stream->offsets || store_rows(stream, job, err);
    pthread_mutex_unlock(&stream->storing);
    return ok;
}

bool fl_reorder_read(fl_stream *stream, uint64_t position, const fl_projection *wanted,
                     fl_buf *bytes, fl_arena *arena, fl_row *out, fl_error *err)
{
    const uint64_t *offset = &stream->offsets[stream->selection.order[position]];
    size_t size = offset[1] - offset[0];
    char *room = fl_buf_reserve(bytes, size);
    if (!fl_spool_read(&stream->spool, offset[0], room, size, err))
        return false;
    *out = fl_row_unpack(&(fl_str){room, size}, arena);
    if (wanted->or_written && !(wanted->or_written & FL_AS_JSON))
        wanted = NULL;
    return out->json.len == 0 ||
           fl_json_parse_fields(out->json, wanted, arena, &out->value, NULL, err);
}
