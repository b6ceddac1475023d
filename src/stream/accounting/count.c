/* Counts a stream's rows, and those that it left out. */
#include "stream/executor.h"
#include "stream/rounds/shared_pass.h"

uint64_t fl_stream_known_rows(fl_stream *stream, bool *complete)
{
    fl_index_state state = fl_index_read(stream->index);
    if (fl_link_is_plain_source(fl_index_owner(stream))) {
        fl_source_status status = fl_source_state(stream->source);
        state = (fl_index_state){.rows = status.rows, .complete = status.indexed};
    }
    *complete = state.complete;
    return state.rows;
}

typedef struct {
    fl_stream_index *index;
    uint64_t wanted;
} counting;

static bool stop_if_enough(void *context, void *partial, bool *enough, fl_error *err)
{
    (void)partial, (void)err;
    const counting *count = context;
    *enough = fl_index_read(count->index).rows >= count->wanted;
    return true;
}

static bool count_by_reading(fl_stream *link, size_t first, uint64_t wanted, fl_job *job,
                             fl_error *err)
{
    fl_pass pass = {"counting", .context = &(counting){link->index, wanted},
                    .merge = stop_if_enough};
    /* A reordering spools every chunk that is asked for, so few are asked for at first. */
    fl_chunk_range chunks = {first, wanted == UINT64_MAX ? SIZE_MAX : 8 * first + 1};
    return fl_execute(link, &pass, chunks, job, err);
}

static bool count_next_chunk(fl_stream *source, fl_index_state state, fl_job *job, fl_error *err)
{
    fl_extent extent;
    if (!fl_job_check(job, err) || !fl_source_chunk(source->source, state.chunks, &extent, err))
        return false;
    if (extent.rows == 0)
        fl_index_end(source->index, state.chunks);
    else
        fl_index_record(source->index, state.chunks, &(fl_chunk_result){.rows = extent.rows});
    fl_job_report(job, "counting", extent.fraction, state.rows);
    return true;
}

bool fl_stream_count_up_to(fl_stream *stream, uint64_t wanted, fl_job *job, uint64_t *rows,
                           fl_error *err)
{
    fl_stream *link = fl_index_owner(stream);
    fl_index_state state = fl_index_read(link->index);
    if (wanted == UINT64_MAX && !state.complete && !fl_link_is_plain_source(link) &&
        !fl_share_counting(link, job, err))
        return false;
    while ((state = fl_index_read(link->index)).rows < wanted && !state.complete)
        if (!(fl_link_is_plain_source(link)
                  ? count_next_chunk(link, state, job, err)
                  : count_by_reading(link, state.chunks, wanted, job, err)))
            return false;
    *rows = FL_MIN(state.rows, wanted);
    return true;
}

bool fl_stream_count(fl_stream *stream, fl_job *job, uint64_t *rows, fl_error *err)
{
    return fl_stream_count_up_to(stream, UINT64_MAX, job, rows, err);
}

bool fl_stream_account(fl_stream *stream, fl_job *job, fl_error *err)
{
    uint64_t rows;
    fl_source *source = stream->source;
    for (size_t i = 0; stream->mixing && i < stream->mixing->mixture.count; i++)
        if (!fl_stream_account(stream->mixing->mixture.inputs[i].rows, job, err))
            return false;
    for (; stream; stream = stream->input)
        if (!fl_stream_count(stream, job, &rows, err))
            return false;
    /* Counts that a shard has loaded did not make the source's own index. */
    return !source || fl_source_index(source, job, err);
}

static bool is_first_of_source(const fl_mixture *mixture, size_t input)
{
    return input == 0 || mixture->inputs[input - 1].source != mixture->inputs[input].source;
}

uint64_t fl_stream_source_rows(const fl_stream *stream)
{
    const fl_mixture *mixture = fl_stream_mixture(stream);
    uint64_t rows = stream->source ? fl_source_state(stream->source).rows : 0;
    for (size_t i = 0; mixture && i < mixture->count; i++)
        rows += is_first_of_source(mixture, i) ? fl_stream_source_rows(mixture->inputs[i].rows) : 0;
    return rows;
}

/* Each reason gains the input whose rows it counts. */
static void add_counts_of_input(fl_stream *rows, const fl_stream *upstream, const char *title,
                                fl_row_counts *out)
{
    fl_row_counts own = {0};
    fl_stream_row_counts(rows, upstream, &own);
    for (size_t i = 0; i < own.lines.count; i++)
        own.lines.items[i].reason =
            fl_arena_format(&own.arena, "%s, in %s", own.lines.items[i].reason, title);
    fl_row_counts_merge(out, &own);
    fl_row_counts_free(&own);
}

static void add_counts_of_inputs(const fl_mixture *mixture, fl_row_counts *out)
{
    fl_arena arena = {0};
    uint64_t undrawn = 0;
    for (size_t i = 0; i < mixture->count; i++) {
        const fl_mixed_input *input = &mixture->inputs[i];
        if (is_first_of_source(mixture, i))
            add_counts_of_input(input->before, NULL, input->name, out);
        add_counts_of_input(input->rows, input->before, fl_input_title(input, &arena), out);
        fl_count_rows(out, FL_NOTED, fl_arena_format(&arena, "they repeat rows of %s", input->name),
                      fl_repeats_of(input));
        undrawn += input->count - FL_MIN(input->count, input->drawn);
    }
    fl_count_rows(out, FL_LEFT_OUT, "--mix did not draw them", undrawn);
    fl_arena_free(&arena);
}

void fl_stream_row_counts(fl_stream *stream, const fl_stream *upstream, fl_row_counts *out)
{
    if (stream == upstream)
        return;
    fl_stream_row_counts(stream->input, upstream, out);
    if (stream->kind == FL_LINK_MIX)
        add_counts_of_inputs(&stream->mixing->mixture, out);
    if (fl_link_owns_index(stream))
        fl_index_row_counts(stream->index, out);
    fl_index_state before =
        stream->reason ? fl_index_read(stream->input->index) : (fl_index_state){0};
    if (before.complete)
        fl_count_rows(out, FL_LEFT_OUT, stream->reason, before.rows - stream->selection.count);
}
