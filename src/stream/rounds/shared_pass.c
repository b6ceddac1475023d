#include "stream/rounds/shared_pass.h"

#include "stream/executor.h"

enum { PARTIALS, COUNTS, SECTIONS };

/* A shard can start at its own chunks once it is known where the groups fall in them. The counts of
 * later links are not shared. */
static bool can_divide(const fl_stream *link)
{
    bool is_counted = true;
    for (; !fl_link_is_base(link); link = link->input) {
        is_counted &= fl_index_read(link->index).complete;
        if (link->kind == FL_LINK_GATHER && !is_counted)
            return false;
    }
    return true;
}

fl_rounds *fl_stream_rounds(fl_stream *stream)
{
    fl_rounds *rounds = fl_cache_rounds(stream->cache);
    return rounds && can_divide(stream) ? rounds : NULL;
}

/* The nearest link upstream that is counted ahead, or else the source. */
static fl_stream *last_choice(fl_stream *link)
{
    while (!fl_link_is_base(link) && link->kind != FL_LINK_PICK)
        link = link->input;
    return link;
}

bool fl_stream_find_chunks(fl_stream *stream, fl_job *job, fl_error *err)
{
    fl_stream *start = last_choice(stream);
    uint64_t rows;
    return (!stream->source || fl_source_index(stream->source, job, err)) &&
           (!fl_link_is_plain_source(start) || fl_stream_count(start, job, &rows, err));
}

static bool find_own_chunks(fl_stream *stream, const fl_rounds *rounds, fl_chunk_range *out,
                            fl_error *err)
{
    const fl_stream *start = last_choice(stream);
    size_t count = start->kind == FL_LINK_SOURCE ? 0 : fl_index_read(start->index).chunks;
    for (fl_extent extent; start->kind == FL_LINK_SOURCE; count++) {
        if (!fl_source_chunk(start->source, count, &extent, err))
            return false;
        if (extent.rows == 0)
            break;
    }
    *out = (fl_chunk_range){fl_share_start(rounds, rounds->shard, count),
                            rounds->shard + 1 == rounds->shards
                                ? SIZE_MAX
                                : fl_share_start(rounds, rounds->shard + 1, count)};
    return true;
}

typedef struct {
    fl_stream *stream;
    fl_buf *out;
} noting;

/* A link is known by its distance from the stream's end. */
static void note_chunk(void *context, const fl_stream *link, size_t chunk,
                       const fl_chunk_result *result)
{
    const noting *notes = context;
    const fl_stream *start = last_choice(notes->stream);
    size_t distance = 0;
    for (const fl_stream *at = notes->stream; at != link; at = at->input, distance++)
        if (at == start)
            return;
    if (!link->cached_index || fl_link_is_plain_source(link) || fl_index_read(link->index).complete)
        return;
    fl_buf_varint(notes->out, distance);
    fl_buf_varint(notes->out, chunk);
    fl_buf_varint(notes->out, result ? result->rows + 1 : 0);
    if (result)
        fl_row_counts_save(result->counts, notes->out);
}

static bool take_counts(void *stream, fl_str bytes, fl_error *err)
{
    (void)err;
    fl_row_counts counts = {0};
    for (fl_loader from = {bytes, false}; from.rest.len > 0;) {
        const fl_stream *link = stream;
        for (uint64_t distance = fl_take_number(&from.rest); distance > 0; distance--)
            link = link->input;
        size_t chunk = fl_take_number(&from.rest), rows = fl_take_number(&from.rest);
        /* No shard has read the chunks that a pick skips. */
        for (size_t skipped = fl_index_read(link->index).chunks; skipped < chunk; skipped++)
            fl_index_record(link->index, skipped, &(fl_chunk_result){0});
        if (rows == 0) {
            fl_index_end(link->index, chunk);
            continue;
        }
        fl_row_counts_load(&from, &counts);
        fl_index_record(link->index, chunk, &(fl_chunk_result){rows - 1, .counts = &counts});
    }
    fl_row_counts_free(&counts);
    return true;
}

bool fl_stream_join_counts(fl_stream *stream, const fl_rounds *rounds, fl_key key, size_t section,
                           fl_job *job, fl_error *err)
{
    return fl_rounds_read(rounds, key, section, take_counts, stream, job, err);
}

static bool run_own(fl_stream *stream, const fl_pass *pass, const fl_rounds *rounds, fl_buf *counts,
                    fl_job *job, fl_error *err)
{
    fl_chunk_range chunks;
    return find_own_chunks(stream, rounds, &chunks, err) &&
           fl_execute_watched(stream, pass, chunks,
                              (fl_chunk_watcher){note_chunk, &(noting){stream, counts}}, job, err);
}

bool fl_byte_pass_run_own(fl_stream *stream, const fl_byte_pass *pass, const fl_rounds *rounds,
                          fl_buf *counts, fl_job *job, fl_error *err)
{
    fl_pass general = fl_pass_of_bytes(pass);
    return run_own(stream, &general, rounds, counts, job, err);
}

typedef struct {
    fl_stream *stream;
    const fl_pass *pass;
    fl_sharing sharing;
    const fl_rounds *rounds;
    fl_job *job;
    fl_partial_writer *out;
    fl_buf saved;
} saving;

static void *open_partial(void *context)
{
    const fl_pass *pass = ((saving *)context)->pass;
    return pass->open(pass->context);
}

static bool add_row(void *context, void *partial, const fl_row *row, fl_arena *arena, fl_error *err)
{
    const fl_pass *pass = ((saving *)context)->pass;
    return pass->add(pass->context, partial, row, arena, err);
}

static bool save_partial(void *context, void *partial, bool *enough, fl_error *err)
{
    (void)enough;
    saving *s = context;
    s->saved.len = 0;
    return s->sharing.save(s->pass->context, partial, &s->saved, err) &&
           (s->saved.len == 0 || fl_partial_add(s->out, PARTIALS, fl_buf_view(&s->saved), err));
}

static void close_partial(void *context, void *partial)
{
    const fl_pass *pass = ((saving *)context)->pass;
    pass->close(pass->context, partial);
}

static bool save_own(void *context, fl_partial_writer *out, fl_error *err)
{
    saving *s = context;
    fl_pass own = *s->pass;
    if (s->sharing.save) {
        own.context = s;
        own.open = open_partial;
        own.add = add_row;
        own.merge = save_partial;
        own.close = close_partial;
    }
    fl_buf counts = {0};
    s->out = out;
    bool ok = run_own(s->stream, &own, s->rounds, &counts, s->job, err) &&
              fl_partial_add(out, COUNTS, fl_buf_view(&counts), err);
    fl_buf_free(&counts);
    fl_buf_free(&s->saved);
    return ok;
}

bool fl_pass_share(fl_stream *stream, const fl_pass *pass, fl_sharing sharing, fl_job *job,
                   fl_error *err)
{
    fl_rounds *rounds = fl_stream_rounds(stream);
    if (!rounds)
        return fl_pass_run(stream, pass, job, err);
    fl_key key = fl_key_add_text(fl_key_join(stream->key, sharing.key), pass->activity);
    return fl_stream_find_chunks(stream, job, err) &&
           fl_rounds_ask(rounds, key, SECTIONS, save_own,
                         &(saving){stream, pass, sharing, rounds, .job = job}, err) &&
           fl_rounds_may_join(rounds, err) &&
           fl_stream_join_counts(stream, rounds, key, COUNTS, job, err) &&
           fl_rounds_read(rounds, key, PARTIALS, sharing.take, pass->context, job, err);
}

static bool save_bytes(void *context, void *partial, fl_buf *out, fl_error *err)
{
    (void)context, (void)err;
    fl_buf emptied = *out;
    *out = *(fl_buf *)partial;
    *(fl_buf *)partial = emptied;
    return true;
}

static bool take_bytes(void *context, fl_str bytes, fl_error *err)
{
    const fl_byte_pass *pass = context;
    return pass->take(pass->context, bytes, err);
}

static bool save_and_take_bytes(void *context, void *partial, fl_buf *out, fl_error *err)
{
    return save_bytes(context, partial, out, err) && take_bytes(context, fl_buf_view(out), err);
}

bool fl_byte_pass_share(fl_stream *stream, const fl_byte_pass *pass, fl_key key,
                        bool shard_takes_too, fl_job *job, fl_error *err)
{
    fl_pass general = fl_pass_of_bytes(pass);
    return fl_pass_share(
        stream, &general,
        (fl_sharing){key, shard_takes_too ? save_and_take_bytes : save_bytes, take_bytes}, job,
        err);
}

typedef struct {
    const fl_stream *gather;
    fl_buf lengths;
} measuring;

static bool add_length(void *context, const fl_row *row, fl_arena *arena, fl_buf *out,
                       fl_error *err)
{
    (void)arena, (void)err;
    fl_buf_varint(out, fl_gather_length(((const measuring *)context)->gather, row));
    return true;
}

static bool take_lengths(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    fl_buf_str(&((measuring *)context)->lengths, bytes);
    return true;
}

static bool count_groups(fl_stream *gather, fl_job *job, fl_error *err)
{
    measuring m = {gather, {0}};
    fl_byte_pass bytes = {"measuring", gather->op->reads, &m, add_length, take_lengths};
    fl_pass pass = fl_pass_of_bytes(&bytes);
    pass.takes_arrays = gather->op->traits & FL_TAKES_ARRAYS;
    uint64_t rows;
    bool ok = fl_pass_share(gather->input, &pass, (fl_sharing){gather->key, save_bytes, take_bytes},
                            job, err) &&
              fl_stream_count(gather->input, job, &rows, err);
    if (ok)
        fl_count_by_lengths(gather, fl_buf_view(&m.lengths));
    fl_buf_free(&m.lengths);
    return ok;
}

bool fl_share_counting(fl_stream *link, fl_job *job, fl_error *err)
{
    if (!fl_cache_rounds(link->cache))
        return true;
    if (fl_stream_rounds(link))
        return fl_pass_share(link, &(fl_pass){.activity = "counting"}, (fl_sharing){0}, job, err);
    fl_stream *input = fl_index_owner(link->input);
    if (link->kind != FL_LINK_GATHER || link->op->gather->refuse)
        return true;
    if (input->kind == FL_LINK_GATHER && !fl_index_read(input->index).complete &&
        !fl_share_counting(input, job, err))
        return false;
    return !fl_stream_rounds(link->input) || count_groups(link, job, err);
}
