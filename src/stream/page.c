/* Reads a few rows from anywhere in a stream, for the screens. */
#include "stream/executor.h"

typedef struct {
    uint64_t position, first; /* of the next row, and of the page */
    size_t wanted, *got;
    fl_arena *arena;
    fl_page_row *out;
} paging;

static bool add_to_page(void *context, void *partial, const fl_row *row, fl_arena *arena,
                        fl_error *err)
{
    (void)partial, (void)arena, (void)err;
    paging *page = context;
    if (page->position++ >= page->first && *page->got < page->wanted)
        page->out[(*page->got)++] = (fl_page_row){fl_row_copy(row, page->arena), NULL};
    return true;
}

static bool page_source(fl_stream *stream, paging *page, fl_error *err)
{
    fl_cursor *cursor = fl_cursor_open(stream->source, FL_ALL_FIELDS);
    fl_arena scratch = {0};
    bool ok = true;
    for (bool found = true; ok && found && *page->got < page->wanted; fl_arena_reset(&scratch)) {
        fl_row row;
        bool is_good =
            fl_cursor_read(cursor, page->first + *page->got, &scratch, &row, &found, err);
        if (!is_good)
            row.value = fl_map(NULL, 0);
        if ((ok = is_good || err->status == FL_BAD_ROW) && found)
            page->out[(*page->got)++] =
                (fl_page_row){fl_row_copy(&row, page->arena),
                              is_good ? NULL : fl_arena_format(page->arena, "%s", err->message)};
    }
    fl_cursor_close(cursor);
    fl_arena_free(&scratch);
    return ok;
}

/* Adds the next row of a reordering, or the rest of the chunk that has the next row. Only that
 * chunk gives rows, so only one thread adds to the page. */
static bool extend_page(fl_stream *stream, paging *page, fl_job *job, fl_error *err)
{
    uint64_t next = page->first + *page->got;
    if (stream->kind == FL_LINK_REORDER) {
        size_t got = 0;
        bool ok = fl_stream_page(stream->input, stream->selection.order[next], 1, job, page->arena,
                                 page->out + *page->got, &got, err);
        if (got)
            page->out[*page->got].row.position = stream->selection.order[next];
        *page->got += got;
        return ok;
    }
    size_t chunk = fl_index_chunk_at(stream->index, next);
    page->position = fl_index_chunk_start(stream->index, chunk);
    return fl_execute(stream,
                      &(fl_pass){.reads = FL_ALL_FIELDS, .context = page, .add = add_to_page},
                      (fl_chunk_range){chunk, chunk + 1}, job, err);
}

bool fl_stream_page(fl_stream *stream, uint64_t first, size_t wanted, fl_job *job, fl_arena *arena,
                    fl_page_row *out, size_t *got, fl_error *err)
{
    paging page = {0, first, wanted, got, arena, out};
    bool is_plain = fl_link_is_plain_source(stream);
    uint64_t end;
    *got = 0;
    if (!fl_stream_count_up_to(stream, is_plain ? first : first + wanted, job, &end, err))
        return false;
    if (is_plain)
        return page_source(stream, &page, err);
    for (size_t before = SIZE_MAX; first + *got < end && *got != before;) {
        before = *got;
        if (!extend_page(stream, &page, job, err))
            return false;
    }
    return true;
}
