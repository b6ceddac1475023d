#include "export/sink.h"

#include <stdlib.h>

#include "formats/features.h"

/* Rows are encoded on every thread, and appended in order. Before a gather stage they are packed
 * instead, and what it gives is encoded as it comes. */
typedef struct {
    fl_emitter emitter; /* for the gather stage */
    const fl_sink_format *format;
    fl_sink *sink;
    void *writer, *gather, *row_writer;
    fl_buf encoded;
    bool is_muted;
} open_sink;

typedef struct {
    const fl_sink_format *format;
    open_sink *sinks;
    size_t count;
    fl_arena arena;
    bool has_floats;
} pass;

typedef struct {
    void *row_writer;
    struct {
        fl_buf bytes;
        uint64_t rows;
        fl_inference *seen;
    } pending[];
} part;

static void *open_partial(void *context)
{
    const pass *p = context;
    part *own = fl_calloc(1, sizeof *own + p->count * sizeof *own->pending);
    own->row_writer =
        p->format->gather ? NULL : p->format->writer->open_row_writer(p->format->options);
    for (size_t i = 0; i < p->count; i++)
        own->pending[i].seen = p->sinks[i].sink->seen ? fl_inference_new() : NULL;
    return own;
}

static bool may_be_not_finite(fl_str json)
{
    return memmem(json.ptr, json.len, "NaN", 3) || memmem(json.ptr, json.len, "Infinity", 8);
}

static bool is_observed(const pass *p, const fl_row *row, fl_str json, uint64_t place_in_chunk)
{
    enum { FIRST_ROWS = 4096, ROWS_OF_A_CHUNK = 8 };
    return !p->format->gather &&
           (!p->format->samples || row->number < FIRST_ROWS || place_in_chunk < ROWS_OF_A_CHUNK ||
            (p->has_floats && may_be_not_finite(json)));
}

static bool write_row(void *context, void *local, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)arena;
    const pass *p = context;
    part *own = local;
    fl_str encoded = {0};
    for (size_t i = 0; i < p->count; i++) {
        const fl_selection *rows = p->sinks[i].sink->rows;
        fl_buf *out = &own->pending[i].bytes;
        size_t start = out->len;
        if (rows && !fl_selection_has(rows, row->position))
            continue;
        if (encoded.ptr)
            fl_buf_str(out, encoded);
        else if (p->format->gather)
            fl_row_save(row, out);
        else if (!p->format->writer->write_row(own->row_writer, row, out, err))
            return false;
        encoded = fl_str_from(fl_buf_view(out), start);
        if (own->pending[i].seen && is_observed(p, row, encoded, own->pending[i].rows))
            fl_inference_observe_json(own->pending[i].seen, encoded);
        own->pending[i].rows++;
    }
    return true;
}

static bool write_gathered(fl_emitter *self, const fl_row *row, fl_error *err)
{
    open_sink *to = (open_sink *)self;
    if (to->is_muted)
        return true;
    to->encoded.len = 0;
    to->sink->written++;
    if (!to->format->writer->write_row(to->row_writer, row, &to->encoded, err))
        return false;
    if (to->sink->seen)
        fl_inference_observe_json(to->sink->seen, fl_buf_view(&to->encoded));
    return to->format->writer->append(to->writer, fl_buf_view(&to->encoded), err);
}

static bool append(void *context, void *local, bool *enough, fl_error *err)
{
    (void)enough;
    pass *p = context;
    part *own = local;
    for (size_t i = 0; i < p->count; i++) {
        open_sink *to = &p->sinks[i];
        fl_str bytes = fl_buf_view(&own->pending[i].bytes);
        if (!to->gather && !p->format->writer->append(to->writer, bytes, err))
            return false;
        for (; to->gather && bytes.len > 0; fl_arena_reset(&p->arena)) {
            fl_row row = fl_row_load(&bytes, &p->arena);
            to->is_muted = row.position < p->format->first_position;
            if (!p->format->gather->type->gather->take(to->gather, &row, &to->emitter, err))
                return err->status == FL_BAD_INPUT ? fl_context(err, "row %" PRIu64, row.number)
                                                   : false;
        }
        if (to->sink->seen)
            fl_inference_merge(to->sink->seen, own->pending[i].seen);
        to->sink->written += to->gather ? 0 : own->pending[i].rows;
        own->pending[i].rows = own->pending[i].bytes.len = 0;
    }
    return true;
}

static void close_partial(void *context, void *local)
{
    const pass *p = context;
    part *own = local;
    if (own->row_writer)
        p->format->writer->close_row_writer(own->row_writer);
    for (size_t i = 0; i < p->count; i++) {
        fl_buf_free(&own->pending[i].bytes);
        fl_inference_free(own->pending[i].seen);
    }
    free(own);
}

bool fl_write_stream(fl_stream *stream, fl_sink *sinks, size_t count, const fl_sink_format *format,
                     fl_job *job, fl_error *err)
{
    const fl_writer_type *writer = format->writer;
    const fl_gather_ops *gather = format->gather ? format->gather->type->gather : NULL;
    pass p = {format, fl_calloc(count, sizeof(open_sink)), count,
              .has_floats =
                  format->samples && fl_type_has(format->options->schema, fl_type_has_floats)};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        p.sinks[i] = (open_sink){{write_gathered, &p.arena, sinks[i].counts, false},
                                 format,
                                 &sinks[i],
                                 .writer = writer->open(sinks[i].output, format->options, err)};
        if ((ok = p.sinks[i].writer) && gather) {
            p.sinks[i].gather = gather->open(format->gather->binding.state);
            p.sinks[i].row_writer = writer->open_row_writer(format->options);
        }
    }
    fl_projection fields =
        writer->takes && !gather ? (fl_projection){.or_written = writer->takes} : FL_ALL_FIELDS;
    ok = ok && fl_pass_run(stream,
                           &(fl_pass){"writing", fields, &p, format->is_last, open_partial,
                                      write_row, append, close_partial},
                           job, err);
    for (open_sink *to = p.sinks; to < p.sinks + count && to->writer; to++) {
        to->is_muted = false;
        ok = ok && (!gather || format->is_cut || gather->flush(to->gather, &to->emitter, err)) &&
             writer->finish(to->writer, err);
        if (gather) {
            gather->close(to->gather);
            writer->close_row_writer(to->row_writer);
        }
        writer->close(to->writer);
        fl_buf_free(&to->encoded);
    }
    fl_arena_free(&p.arena);
    free(p.sinks);
    return ok;
}
