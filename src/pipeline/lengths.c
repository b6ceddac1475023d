#include "pipeline/lengths.h"

#include <stdlib.h>

#include "stage/model/batches/lengths.h"

typedef struct {
    fl_stream *rows, *output;
    fl_job *job;
    uint64_t count;
    fl_token_counts *out;
} measuring;

static fl_token_counts *new_lengths(uint64_t count)
{
    return fl_calloc(1, sizeof(fl_token_counts) + count * sizeof(uint32_t));
}

static bool add_row(void *context, const uint32_t *lengths, size_t count)
{
    measuring *m = context;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += lengths[i];
    m->out->items[m->out->count++] = (uint32_t)FL_MIN(sum, UINT32_MAX);
    return m->out->count < m->count;
}

static void *measure(void *context, fl_error *err)
{
    measuring *m = context;
    m->out = new_lengths(m->count);
    if (fl_measure_rows(m->rows, m->output, add_row, m, m->job, err))
        return m->out;
    free(m->out);
    return NULL;
}

static bool save_lengths(void *value, fl_buf *out)
{
    const fl_token_counts *lengths = value;
    for (size_t i = 0; i < lengths->count; i++)
        fl_buf_varint(out, lengths->items[i]);
    return true;
}

static void *load_lengths(void *context, fl_loader *from, fl_error *err)
{
    (void)err;
    const measuring *m = context;
    fl_token_counts *lengths = new_lengths(m->count);
    while (lengths->count < m->count)
        lengths->items[lengths->count++] = (uint32_t)fl_load_number(from, UINT32_MAX);
    return lengths;
}

fl_result *fl_row_lengths(fl_stream *rows, fl_stream *output, fl_job *job, fl_error *err)
{
    static const fl_result_type type = {"lengths of rows", 2, free, save_lengths,
                                        .load = load_lengths};
    measuring m = {rows, output, .job = job};
    return fl_stream_count(rows, job, &m.count, err)
               ? fl_cache_get(fl_stream_cache(rows), &type, fl_stream_key(output), measure, &m, err)
               : NULL;
}
