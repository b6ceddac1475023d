/* Reads a few rows from anywhere in a stream, for the screens. */
#include "stream/stream_internal.h"

typedef struct {
    uint64_t position, first; /* of the next row, and of the page */
    size_t wanted, *got;
    fl_arena *arena;
    fl_page_row *out;
} paging;

static bool add_to_page(void *context, void *part, const fl_row *row, fl_arena *arena,
                        fl_error *err)
{
    (void)part, (void)arena, (void)err;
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

bool fl_stream_page(fl_stream *stream, uint64_t first, size_t wanted, fl_job *job, fl_arena *arena,
                    fl_page_row *out, size_t *got, fl_error *err)
{
    paging page = {0, first, wanted, got, arena, out};
    uint64_t end;
    *got = 0;
    if (!fl_stream_count_up_to(stream, fl_stream_is_indexed(stream) ? first : first + wanted, job,
                               &end, err))
        return false;
    if (fl_stream_is_indexed(stream))
        return page_source(stream, &page, err);
    for (size_t before = SIZE_MAX; first + *got < end && *got != before;) {
        size_t chunk = fl_stream_chunk_at(stream, first + (before = *got)), one = 0;
        page.position = fl_stream_chunk_start(stream, chunk);
        if (stream->kind == FL_LINK_REORDER
                ? !fl_stream_page(stream->input, stream->selection.order[first + *got], 1, job,
                                  arena, out + *got, &one, err)
                : !fl_sweep_chunks(
                      stream,
                      &(fl_pass){.fields = FL_ALL_FIELDS, .context = &page, .visit = add_to_page},
                      chunk, 1, job, err))
            return false;
        *got += one;
    }
    return true;
}
