/* Makes streams and counts their rows. */
#include <stdlib.h>

#include "stream/stream_internal.h"

static fl_stream *new_link(fl_link_kind kind, fl_stream *input)
{
    static _Atomic uint64_t last_id;
    fl_stream *stream = FL_NEW(fl_stream);
    stream->references = 1;
    stream->id = ++last_id;
    stream->kind = kind;
    stream->counter = stream;
    pthread_mutex_init(&stream->lock, NULL);
    pthread_mutex_init(&stream->storing, NULL);
    if (input) {
        stream->input = fl_stream_ref(input);
        stream->source = input->source;
        stream->schema = input->schema;
        stream->schema_is_exact = input->schema_is_exact;
    }
    return stream;
}

fl_stream *fl_stream_of_source(fl_source *source)
{
    fl_stream *stream = new_link(FL_LINK_SOURCE, NULL);
    stream->source = source;
    stream->schema_is_exact = fl_source_state(source).schema_exact;
    stream->schema = fl_source_schema(source);
    return stream;
}

fl_stream *fl_stream_map(fl_stream *input, fl_stage *stage)
{
    fl_stream *stream = new_link(FL_LINK_MAP, input);
    stream->stage = stage;
    stream->schema = stage->binding.out;
    stream->schema_is_exact |= stage->binding.replaces_row && stage->binding.states_schema;
    stream->counter = stage->binding.keeps_count ? input->counter : stream;
    return stream;
}

fl_stream *fl_stream_rebase(fl_stream *stream, const fl_stream *upstream, fl_stream *rows)
{
    if (stream == upstream)
        return fl_stream_ref(rows);
    fl_stream *input = fl_stream_rebase(stream->input, upstream, rows),
              *link = fl_stream_map(input, stream->stage);
    link->lender = fl_stream_ref(stream);
    fl_stream_unref(input);
    return link;
}

static uint64_t count_unchosen(const fl_selection *selection)
{
    fl_selection chosen = fl_selection_none(selection->total);
    fl_selection_unite(&chosen, selection);
    uint64_t count = chosen.total - chosen.count;
    fl_selection_free(&chosen);
    return count;
}

/* A step's choice among reordered rows is a shorter reordering, which stores fewer. */
static fl_stream *compose(fl_stream *input, fl_selection *selection, const char *reason)
{
    uint64_t *order = fl_calloc(selection->count, sizeof *order), count = 0, position;
    for (uint64_t state = 0; fl_selection_next(selection, &state, &position);)
        order[count++] = input->selection.order[position];
    fl_selection composed = fl_selection_ordered(input->selection.total, order, count);
    fl_stream *stream = fl_stream_select(input->input, &composed, NULL);
    fl_row_counts_merge(&stream->counts, &input->counts);
    /* --head chooses from no more rows than it takes. */
    fl_count_rows(&stream->counts, FL_LEFT_OUT, reason,
                  input->selection.count - selection->total + count_unchosen(selection));
    fl_selection_free(selection);
    return stream;
}

fl_stream *fl_stream_select(fl_stream *input, fl_selection *selection, const char *reason)
{
    if (reason && input->kind == FL_LINK_REORDER)
        return compose(input, selection, reason);
    fl_stream *stream = new_link(selection->order ? FL_LINK_REORDER : FL_LINK_PICK, input);
    stream->selection = *selection;
    stream->complete = true;
    *selection = (fl_selection){0};
    const fl_selection *own = &stream->selection;
    if (own->order && reason)
        fl_count_rows(&stream->counts, FL_LEFT_OUT, reason, count_unchosen(own));
    else if (reason)
        stream->reason = fl_strdup(reason);
    for (uint64_t end = 0; own->order && end < own->count;)
        FL_PUSH(stream->ends, end = FL_MIN(end + FL_REORDER_CHUNK, own->count));
    for (uint64_t start = 0, rows = 0, end; own->bits && start < own->total; start = end) {
        end = fl_stream_chunk_start(input, stream->ends.count + 1);
        FL_PUSH(stream->ends, rows += fl_selection_count_in(own, start, end));
    }
    return stream;
}

fl_stream *fl_stream_ref(fl_stream *stream)
{
    stream->references++;
    return stream;
}

void fl_stream_unref(fl_stream *stream)
{
    while (stream && --stream->references == 0) {
        fl_stream *input = stream->input;
        if (stream->lender)
            fl_stream_unref(stream->lender);
        else
            fl_stage_free(stream->stage);
        fl_selection_free(&stream->selection);
        fl_row_counts_free(&stream->counts);
        fl_spool_free(&stream->spool);
        free(stream->stored);
        free(stream->ends.items);
        free(stream->reason);
        free(stream);
        stream = input;
    }
}

const fl_schema *fl_stream_schema(const fl_stream *stream)
{
    return stream->schema;
}

bool fl_stream_schema_is_exact(const fl_stream *stream)
{
    return stream->schema_is_exact;
}

fl_source *fl_stream_source(const fl_stream *stream)
{
    return stream->source;
}

const fl_stage *fl_stream_stage(const fl_stream *stream)
{
    return stream->stage;
}

uint64_t fl_stream_id(const fl_stream *stream)
{
    return stream->id;
}

typedef struct {
    size_t chunks;
    uint64_t rows;
    bool complete;
} counted;

static counted counted_so_far(fl_stream *stream)
{
    fl_stream *link = stream->counter;
    pthread_mutex_lock(&link->lock);
    counted state = {link->ends.count,
                     link->ends.count ? link->ends.items[link->ends.count - 1] : 0, link->complete};
    pthread_mutex_unlock(&link->lock);
    return state;
}

uint64_t fl_stream_known_rows(fl_stream *stream, bool *complete)
{
    counted state = counted_so_far(stream);
    if (fl_stream_is_indexed(stream->counter)) {
        fl_source_status status = fl_source_state(stream->source);
        state = (counted){.rows = status.rows, .complete = status.indexed};
    }
    *complete = state.complete;
    return state.rows;
}

uint64_t fl_stream_chunk_start(fl_stream *stream, size_t chunk)
{
    fl_stream *link = stream->counter;
    pthread_mutex_lock(&link->lock);
    uint64_t start = chunk == 0                  ? 0
                     : chunk <= link->ends.count ? link->ends.items[chunk - 1]
                                                 : UINT64_MAX;
    pthread_mutex_unlock(&link->lock);
    return start;
}

size_t fl_stream_chunk_at(fl_stream *stream, uint64_t position)
{
    size_t low = 0;
    for (size_t high = counted_so_far(stream).chunks; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(fl_stream_chunk_start(stream, middle) <= position ? &low : &high) = middle;
    }
    return low;
}

void fl_stream_record(fl_stream *link, size_t chunk, uint64_t rows, const fl_row_counts *counts,
                      bool past_end)
{
    pthread_mutex_lock(&link->lock);
    if (chunk == link->ends.count && !link->complete && !(link->complete = past_end)) {
        FL_PUSH(link->ends, rows + (chunk ? link->ends.items[chunk - 1] : 0));
        if (counts)
            fl_row_counts_merge(&link->counts, counts);
    }
    pthread_mutex_unlock(&link->lock);
}

typedef struct {
    fl_stream *link;
    uint64_t wanted;
} counting;

static bool has_counted_enough(void *context, void *part, bool *enough, fl_error *err)
{
    (void)part, (void)err;
    *enough = counted_so_far(((counting *)context)->link).rows >= ((counting *)context)->wanted;
    return true;
}

bool fl_stream_count_up_to(fl_stream *stream, uint64_t wanted, fl_job *job, uint64_t *rows,
                           fl_error *err)
{
    fl_stream *link = stream->counter;
    counted state;
    while ((state = counted_so_far(link)).rows < wanted && !state.complete) {
        if (!fl_stream_is_indexed(link)) {
            fl_pass sweep = {.activity = "counting",
                             .context = &(counting){link, wanted},
                             .merge = has_counted_enough};
            if (!fl_sweep_chunks(link, &sweep, state.chunks, SIZE_MAX, job, err))
                return false;
            continue;
        }
        fl_extent extent;
        if (!fl_job_check(job, err) || !fl_source_chunk(link->source, state.chunks, &extent, err))
            return false;
        fl_stream_record(link, state.chunks, extent.rows, NULL, extent.rows == 0);
        fl_job_report(job, "counting", extent.fraction, state.rows);
    }
    *rows = FL_MIN(state.rows, wanted);
    return true;
}

bool fl_stream_count(fl_stream *stream, fl_job *job, uint64_t *rows, fl_error *err)
{
    return fl_stream_count_up_to(stream, UINT64_MAX, job, rows, err);
}

/* A selection is counted as it is made. */
static bool is_counted_by_reading(const fl_stream *stream)
{
    return stream->counter == stream &&
           (stream->kind == FL_LINK_SOURCE || stream->kind == FL_LINK_MAP);
}

void fl_stream_pack_counts(fl_stream *stream, fl_buf *out)
{
    if (!is_counted_by_reading(stream))
        return;
    fl_buf_varint(out, stream->complete);
    fl_buf_varint(out, stream->ends.count);
    for (size_t i = 0; i < stream->ends.count; i++)
        fl_buf_varint(out, stream->ends.items[i] - (i ? stream->ends.items[i - 1] : 0));
    fl_row_counts_save(&stream->counts, out);
}

void fl_stream_unpack_counts(fl_stream *stream, fl_loader *from)
{
    if (!is_counted_by_reading(stream))
        return;
    stream->complete = fl_load_number(from, 1);
    stream->ends.count = 0;
    for (uint64_t left = fl_load_count(from), rows = 0; left > 0; left--)
        FL_PUSH(stream->ends, rows += fl_load_number(from, UINT32_MAX));
    fl_row_counts_load(from, &stream->counts);
}

bool fl_stream_account(fl_stream *stream, fl_job *job, fl_error *err)
{
    uint64_t rows;
    fl_source *source = stream->source;
    for (; stream; stream = stream->input)
        if (!fl_stream_count(stream, job, &rows, err))
            return false;
    /* Counts that a shard recalls have not made the source's own index. */
    return fl_source_index(source, job, err);
}

void fl_stream_row_counts(fl_stream *stream, const fl_stream *upstream, fl_row_counts *out)
{
    if (stream == upstream)
        return;
    fl_stream_row_counts(stream->input, upstream, out);
    pthread_mutex_lock(&stream->lock);
    fl_row_counts_merge(out, &stream->counts);
    pthread_mutex_unlock(&stream->lock);
    if (stream->reason && counted_so_far(stream->input).complete)
        fl_count_rows(out, FL_LEFT_OUT, stream->reason,
                      counted_so_far(stream->input).rows - stream->selection.count);
}
