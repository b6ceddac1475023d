#include "export/sink.h"

#include <stdlib.h>

#include "formats/features.h"
#include "formats/json/unparsed.h"

/* The file at hand of a sink that is cut into pieces. */
typedef struct {
    uint64_t size;
    void *chunk; /* for a format that stores columns */
} piece;

/* Rows become bytes or columns on every thread, and are appended in order. */
typedef struct {
    const fl_sink_format *format;
    const fl_chunk_ops *chunks; /* NULL if the threads make bytes */
    fl_sink *sinks;
    void **writers; /* by sink */
    size_t count;
    bool has_floats;
    piece *pieces; /* by sink, or NULL */
} sinking;

typedef struct {
    void *row_writer;
    struct {
        fl_buf bytes;
        void *chunk;
        uint64_t rows;
        fl_inference *seen;
        FL_VEC(size_t) ends; /* of the rows in `bytes`, for pieces */
    } pending[];
} partial;

static void *open_partial(void *context)
{
    const sinking *s = context;
    partial *own = fl_calloc(1, sizeof *own + s->count * sizeof *own->pending);
    if (!s->format->writer->chunks)
        own->row_writer = s->format->writer->open_row_writer(s->format->options);
    for (size_t i = 0; i < s->count; i++) {
        own->pending[i].chunk =
            s->chunks ? s->chunks->open(s->writers[i], s->format->options) : NULL;
        own->pending[i].seen = s->sinks[i].seen ? fl_inference_new() : NULL;
    }
    return own;
}

/* For a word whose first letter is rare, which makes this far quicker than memmem. */
static bool has_word(fl_str text, fl_str word)
{
    const char *end = text.ptr + text.len;
    for (const char *at = text.ptr; (at = memchr(at, *word.ptr, (size_t)(end - at))); at++)
        if (fl_str_starts((fl_str){at, (size_t)(end - at)}, word))
            return true;
    return false;
}

static bool may_be_not_finite(fl_str json)
{
    return has_word(json, FL_STR("NaN")) || has_word(json, FL_STR("Infinity"));
}

static bool is_observed(const sinking *s, const fl_row *row, fl_str json, uint64_t place_in_chunk)
{
    enum { FIRST_ROWS = 4096, ROWS_OF_A_CHUNK = 8 };
    return !s->format->samples || row->number < FIRST_ROWS || place_in_chunk < ROWS_OF_A_CHUNK ||
           (s->has_floats && may_be_not_finite(json));
}

static bool is_in_range(const fl_sink_range *range, const fl_row *row)
{
    return !range->numbered || (row->position >= range->first &&
                                (row->position < range->end || range->end == UINT64_MAX));
}

static bool has_row(const fl_sink *sink, const fl_row *row)
{
    return !sink->rows.bits || fl_selection_has(&sink->rows, row->position);
}

static bool add_to_chunks(void *context, void *local, const fl_row *row, fl_arena *arena,
                          fl_error *err)
{
    (void)arena;
    const sinking *s = context;
    partial *own = local;
    for (size_t i = 0; i < s->count && is_in_range(&s->format->range, row); i++) {
        if (!has_row(&s->sinks[i], row))
            continue;
        if (!s->chunks->add_row(own->pending[i].chunk, &row->value, err))
            return false;
        own->pending[i].rows++;
    }
    return true;
}

static void cut_chunks(void *context, void *local)
{
    const sinking *s = context;
    for (size_t i = 0; i < s->count; i++)
        s->chunks->cut(s->writers[i], ((partial *)local)->pending[i].chunk);
}

static void compress_chunks(void *context, void *local)
{
    const sinking *s = context;
    for (size_t i = 0; i < s->count; i++)
        s->chunks->compress(((partial *)local)->pending[i].chunk);
}

static bool write_row(void *context, void *local, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)arena;
    const sinking *s = context;
    partial *own = local;
    fl_str written = {0};
    if (!is_in_range(&s->format->range, row))
        return true;
    for (size_t i = 0; i < s->count; i++) {
        fl_buf *out = &own->pending[i].bytes;
        size_t start = out->len;
        if (!has_row(&s->sinks[i], row))
            continue;
        if (written.ptr)
            fl_buf_str(out, written);
        else if (s->format->writer->chunks)
            fl_put_value(out, row->value);
        else if (!s->format->writer->write_row(own->row_writer, row, out, err))
            return false;
        written = fl_str_from(fl_buf_view(out), start);
        if (own->pending[i].seen && is_observed(s, row, written, own->pending[i].rows))
            fl_inference_observe_json(own->pending[i].seen, written);
        if (s->pieces)
            FL_PUSH(own->pending[i].ends, out->len);
        own->pending[i].rows++;
    }
    return true;
}

static bool open_writer(const sinking *s, size_t sink, fl_error *err)
{
    const fl_writer_type *writer = s->format->writer;
    if (!(s->writers[sink] = writer->open(s->sinks[sink].output, s->format->options, err)))
        return false;
    if (s->pieces)
        s->pieces[sink] = (piece){
            fl_output_position(s->sinks[sink].output),
            writer->chunks ? writer->chunks->open(s->writers[sink], s->format->options) : NULL};
    return true;
}

/* Finishes the file if all is well so far, and returns whether it still is. */
static bool close_writer(const sinking *s, size_t sink, bool ok, fl_error *err)
{
    const fl_writer_type *writer = s->format->writer;
    if (!s->writers[sink])
        return ok;
    if (s->pieces && s->pieces[sink].chunk)
        writer->chunks->close(s->pieces[sink].chunk);
    ok = ok && writer->finish(s->writers[sink], err);
    writer->close(s->writers[sink]);
    s->writers[sink] = NULL;
    return ok;
}

/* A thread cannot know which piece its rows will be in, so columns are made here, in order. */
static bool add_to_piece(const sinking *s, size_t sink, fl_str rows, fl_error *err)
{
    const fl_chunk_ops *chunks = s->format->writer->chunks;
    void *writer = s->writers[sink], *chunk = s->pieces[sink].chunk;
    if (rows.len == 0 || !chunks)
        return rows.len == 0 || s->format->writer->append(writer, rows, err);
    fl_arena arena = {0};
    bool ok = true;
    for (; ok && rows.len > 0; fl_arena_reset(&arena)) {
        fl_value row = fl_take_value(&rows, &arena);
        ok = chunks->add_row(chunk, &row, err);
    }
    fl_arena_free(&arena);
    if (ok && chunks->cut) {
        chunks->cut(writer, chunk);
        chunks->compress(chunk);
    }
    return ok && chunks->append(writer, chunk, err);
}

static bool append_in_pieces(const sinking *s, size_t sink, fl_str bytes, const size_t *ends,
                             size_t count, fl_error *err)
{
    const fl_sink_format *format = s->format;
    size_t first = 0;
    for (size_t i = 0, start = 0; i < count; start = ends[i++]) {
        size_t size = ends[i] - start - format->writer->row_prefix;
        if (s->sinks[sink].written > 0 && s->pieces[sink].size + size > format->piece_size) {
            if (!add_to_piece(s, sink, (fl_str){bytes.ptr + first, start - first}, err) ||
                !close_writer(s, sink, true, err) ||
                !format->next_piece(format->context, sink, err) || !open_writer(s, sink, err))
                return false;
            first = start;
            s->sinks[sink].written = 0;
        }
        s->pieces[sink].size += size;
        s->sinks[sink].written++;
    }
    return add_to_piece(s, sink, fl_str_from(bytes, first), err);
}

static bool append(void *context, void *local, bool *enough, fl_error *err)
{
    (void)enough;
    const sinking *s = context;
    partial *own = local;
    for (size_t i = 0; i < s->count; i++) {
        fl_str bytes = fl_buf_view(&own->pending[i].bytes);
        if (!(s->pieces   ? append_in_pieces(s, i, bytes, own->pending[i].ends.items,
                                             own->pending[i].ends.count, err)
              : s->chunks ? s->chunks->append(s->writers[i], own->pending[i].chunk, err)
                          : s->format->writer->append(s->writers[i], bytes, err)))
            return false;
        if (s->sinks[i].seen)
            fl_inference_merge(s->sinks[i].seen, own->pending[i].seen);
        s->sinks[i].written += s->pieces ? 0 : own->pending[i].rows;
        own->pending[i].rows = own->pending[i].bytes.len = own->pending[i].ends.count = 0;
    }
    return true;
}

static void close_partial(void *context, void *local)
{
    const sinking *s = context;
    partial *own = local;
    if (own->row_writer && s->format->writer->close_row_writer)
        s->format->writer->close_row_writer(own->row_writer);
    for (size_t i = 0; i < s->count; i++) {
        if (s->chunks)
            s->chunks->close(own->pending[i].chunk);
        fl_buf_free(&own->pending[i].bytes);
        fl_inference_free(own->pending[i].seen);
        free(own->pending[i].ends.items);
    }
    free(own);
}

bool fl_write_stream(fl_stream *stream, fl_sink *sinks, size_t count, const fl_sink_format *format,
                     fl_job *job, fl_error *err)
{
    const fl_writer_type *writer = format->writer;
    const fl_sink_range *range = &format->range;
    sinking s = {format,
                 format->piece_size ? NULL : writer->chunks,
                 sinks,
                 fl_calloc(count, sizeof(void *)),
                 count,
                 format->samples && fl_type_has(format->options->schema, fl_type_has_floats),
                 format->piece_size ? fl_calloc(count, sizeof(piece)) : NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = open_writer(&s, i, err);
    fl_pass pass = {"writing",
                    writer->takes ? (fl_projection){.or_written = writer->takes} : FL_ALL_FIELDS,
                    &s,
                    format->is_last,
                    .open = open_partial,
                    s.chunks ? add_to_chunks : write_row,
                    append,
                    close_partial,
                    .takes_arrays = writer->takes_arrays};
    if (writer->takes & FL_AS_JSON && !sinks->seen)
        pass.reads.or_written |= FL_ONLY_COPIED;
    if (s.chunks && s.chunks->cut) {
        pass.take_turn = cut_chunks;
        pass.resume = compress_chunks;
    }
    ok = ok && (range->numbered ? fl_pass_run_range(stream, &pass, range->numbered, range->first,
                                                    range->end, job, err)
                                : fl_pass_run(stream, &pass, job, err));
    for (size_t i = 0; i < count; i++)
        ok = close_writer(&s, i, ok, err);
    free(s.pieces);
    free(s.writers);
    return ok;
}
