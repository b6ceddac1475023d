/* A sort, a shuffle or a mixture holds row numbers in memory, and the rows themselves in spools. */
#include <stdlib.h>

#include "stream/pass.h"
#include "stream/row_store.h"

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
    fl_row_store *store = context;
    saved_rows *rows = partial;
    uint64_t offset = store->spool.size;
    bool ok = fl_spool_append(&store->spool, fl_buf_view(&rows->bytes), err);
    FL_PUSH(rows->starts, rows->bytes.len);
    for (size_t i = 0; ok && i < rows->positions.count; i++)
        store->places[rows->positions.items[i]] = (fl_stored_row){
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

/* Takes over `*needed`, whose total is the same each time. */
static bool store_positions(fl_row_store *store, fl_stream *rows, fl_selection *needed,
                            const char *activity, fl_job *job, fl_error *err)
{
    if (needed->count == 0) {
        fl_selection_free(needed);
        return true;
    }
    if (!store->places)
        store->places = fl_calloc(needed->total, sizeof *store->places);
    fl_stream *chosen = fl_stream_select(rows, needed, NULL);
    fl_pass pass = {
        activity,     {.or_written = FL_AS_JSON}, store, .open = open_partial, save_row, append,
        close_partial};
    bool ok = fl_pass_run(chosen, &pass, job, err);
    fl_stream_unref(chosen);
    return ok;
}

static bool store_reordered(fl_stream *stream, fl_chunk_range chunks, const fl_stream *pick,
                            fl_job *job, fl_error *err)
{
    const fl_selection *order = &stream->selection;
    size_t chunk_count = fl_index_read(stream->index).chunks, wanted = 0;
    fl_selection needed = fl_selection_none(order->total);

    for (size_t chunk = chunks.first; chunk < FL_MIN(chunks.end, chunk_count); chunk++) {
        if (pick && fl_pick_skips(pick, chunk))
            continue;
        wanted++;
        uint64_t end = FL_MIN((chunk + 1) * FL_REORDER_CHUNK, order->count);
        for (uint64_t i = chunk * FL_REORDER_CHUNK; i < end; i++)
            if (!fl_store_has(&stream->store, order->order[i]))
                fl_selection_add(&needed, order->order[i]);
    }
    bool ok = store_positions(&stream->store, stream->input, &needed, "reordering", job, err);
    stream->is_all_stored = ok && wanted == chunk_count;
    return ok;
}

static bool store_drawn(fl_stream *stream, fl_chunk_range chunks, const fl_stream *pick,
                        fl_job *job, fl_error *err)
{
    const fl_mixture *mixture = &stream->mixing->mixture;
    fl_mixed_state *states = stream->mixing->states;
    fl_selection *needed = fl_calloc(mixture->count, sizeof *needed);
    size_t chunk_count = fl_index_read(stream->index).chunks, wanted = 0;
    for (size_t chunk = chunks.first; chunk < FL_MIN(chunks.end, chunk_count); chunk++) {
        if (pick && fl_pick_skips(pick, chunk))
            continue;
        wanted++;
        for (uint64_t at = fl_index_chunk_start(stream->index, chunk),
                      end = fl_index_chunk_start(stream->index, chunk + 1);
             at < end; at++) {
            size_t input = fl_draw_input(mixture->draws.items[at]);
            uint64_t position = fl_draw_position(mixture->draws.items[at]);
            if (states[input].is_read_in_place || fl_store_has(&states[input].store, position))
                continue;
            if (!needed[input].bits)
                needed[input] = fl_selection_none(mixture->inputs[input].count);
            fl_selection_add(&needed[input], position);
        }
    }
    bool ok = true;
    for (size_t i = 0; i < mixture->count; i++) {
        ok = ok && store_positions(&states[i].store, mixture->inputs[i].rows, &needed[i], "mixing",
                                   job, err);
        fl_selection_free(&needed[i]);
    }
    free(needed);
    stream->is_all_stored = ok && wanted == chunk_count;
    return ok;
}

bool fl_store_chunks(fl_stream *stream, fl_chunk_range chunks, const fl_stream *pick, fl_job *job,
                     fl_error *err)
{
    if (!fl_job_lock(job, &stream->storing, err))
        return false;
    bool ok = stream->is_all_stored ||
              (stream->kind == FL_LINK_MIX ? store_drawn : store_reordered)(stream, chunks, pick,
                                                                            job, err);
    pthread_mutex_unlock(&stream->storing);
    return ok;
}
