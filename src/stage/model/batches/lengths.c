#include "stage/model/batches/lengths.h"

#include <stdlib.h>

#include "stage/model/trace.h"
#include "stream/rounds/shared_pass.h"
#include "value/roles.h"

typedef struct {
    fl_length_taker *take;
    void *context;
    fl_id_fields ids;
    bool has_enough; /* of what shards have saved */
} measuring;

typedef struct {
    fl_trace trace;
    FL_VEC(uint32_t) lengths;
    FL_VEC(size_t) ends; /* of each row's lengths */
} partial;

static void add_length(fl_trace *self, size_t length)
{
    FL_PUSH(((partial *)self)->lengths, (uint32_t)length);
}

static void *open_partial(void *context)
{
    (void)context;
    partial *own = FL_NEW(partial);
    own->trace.measured = add_length;
    return own;
}

static fl_trace *trace_of(void *local)
{
    return &((partial *)local)->trace;
}

/* For a row whose ids no tokenizer has measured. */
static bool add_row(void *context, void *local, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)arena, (void)err;
    add_length(trace_of(local), fl_count_ids(&((const measuring *)context)->ids, &row->value));
    return true;
}

static void end_row(void *local, fl_row_outcome outcome)
{
    (void)outcome;
    partial *own = local;
    FL_PUSH(own->ends, own->lengths.count);
}

static bool merge(void *context, void *local, bool *enough, fl_error *err)
{
    (void)err;
    const measuring *m = context;
    partial *own = local;
    for (size_t i = 0, start = 0; i < own->ends.count && !*enough; start = own->ends.items[i++]) {
        size_t count = own->ends.items[i] - start;
        *enough = !m->take(m->context, count ? own->lengths.items + start : NULL, count);
    }
    own->lengths.count = own->ends.count = 0;
    return true;
}

static bool save_partial(void *context, void *local, fl_buf *out, fl_error *err)
{
    (void)context, (void)err;
    partial *own = local;
    for (size_t i = 0, at = 0; i < own->ends.count; i++)
        for (fl_buf_varint(out, own->ends.items[i] - at); at < own->ends.items[i]; at++)
            fl_buf_varint(out, own->lengths.items[at]);
    own->lengths.count = own->ends.count = 0;
    return true;
}

static bool take_partial(void *context, fl_str bytes, fl_error *err)
{
    measuring *m = context;
    partial saved = {0};
    while (bytes.len > 0 && !m->has_enough) {
        for (uint64_t left = fl_take_number(&bytes); left > 0; left--)
            FL_PUSH(saved.lengths, (uint32_t)fl_take_number(&bytes));
        FL_PUSH(saved.ends, saved.lengths.count);
    }
    bool ok = merge(m, &saved, &m->has_enough, err);
    free(saved.lengths.items);
    free(saved.ends.items);
    return ok;
}

static void close_partial(void *context, void *local)
{
    (void)context;
    free(((partial *)local)->lengths.items);
    free(((partial *)local)->ends.items);
    free(local);
}

bool fl_measure_rows(fl_stream *rows, fl_stream *output, fl_length_taker *take, void *context,
                     fl_job *job, fl_error *err)
{
    measuring m = {take, context, .ids = fl_find_id_fields(fl_stream_schema(output))};
    fl_pass pass = {"counting tokens",
                    FL_ALL_FIELDS,
                    &m,
                    .open = open_partial,
                    add_row,
                    merge,
                    close_partial,
                    trace_of,
                    rows,
                    end_row,
                    .takes_arrays = true};
    return fl_pass_share(output, &pass,
                         (fl_sharing){fl_stream_key(rows), save_partial, take_partial}, job, err);
}
