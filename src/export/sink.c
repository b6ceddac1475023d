#include "export/sink.h"

#include <stdlib.h>

#include "formats/features.h"
#include "formats/json/unparsed.h"

/* Rows become bytes or columns on every thread, and are appended in order. */
typedef struct {
    const fl_sink_format *format;
    const fl_chunk_ops *chunks; /* NULL if the format takes bytes */
    fl_sink *sinks;
    void **writers; /* by sink */
    size_t count;
    bool has_floats;
} sinking;

typedef struct {
    void *row_writer;
    struct {
        fl_buf bytes;
        void *chunk;
        uint64_t rows;
        fl_inference *seen;
    } pending[];
} partial;

static void *open_partial(void *context)
{
    const sinking *s = context;
    partial *own = fl_calloc(1, sizeof *own + s->count * sizeof *own->pending);
    if (!s->chunks)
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
        else if (!s->format->writer->write_row(own->row_writer, row, out, err))
            return false;
        written = fl_str_from(fl_buf_view(out), start);
        if (own->pending[i].seen && is_observed(s, row, written, own->pending[i].rows))
            fl_inference_observe_json(own->pending[i].seen, written);
        own->pending[i].rows++;
    }
    return true;
}

static bool append(void *context, void *local, bool *enough, fl_error *err)
{
    (void)enough;
    const sinking *s = context;
    partial *own = local;
    for (size_t i = 0; i < s->count; i++) {
        if (!(s->chunks ? s->chunks->append(s->writers[i], own->pending[i].chunk, err)
                        : s->format->writer->append(s->writers[i],
                                                    fl_buf_view(&own->pending[i].bytes), err)))
            return false;
        if (s->sinks[i].seen)
            fl_inference_merge(s->sinks[i].seen, own->pending[i].seen);
        s->sinks[i].written += own->pending[i].rows;
        own->pending[i].rows = own->pending[i].bytes.len = 0;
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
    }
    free(own);
}

bool fl_write_stream(fl_stream *stream, fl_sink *sinks, size_t count, const fl_sink_format *format,
                     fl_job *job, fl_error *err)
{
    const fl_writer_type *writer = format->writer;
    const fl_sink_range *range = &format->range;
    sinking s = {
        format, writer->chunks,
        sinks,  fl_calloc(count, sizeof(void *)),
        count,  format->samples && fl_type_has(format->options->schema, fl_type_has_floats)};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = (s.writers[i] = writer->open(sinks[i].output, format->options, err));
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
    for (size_t i = 0; i < count && s.writers[i]; i++) {
        ok = ok && writer->finish(s.writers[i], err);
        writer->close(s.writers[i]);
    }
    free(s.writers);
    return ok;
}
