/* Runs a stream's operators over its chunks, on every thread. No other file calls an operator.
 *
 * A thread reads a chunk and hands each row from link to link, up to the first gather, which holds
 * the rows. In its turn the thread groups them, after those that the chunk before left over. It
 * then builds the groups and hands them on while other threads do the same.
 *
 * A gather that waits for many rows, as best fit does, gives them all to one thread. That borrows
 * the buffers of a spare worker, or else every thread's would in time grow to that size. */
#include <assert.h>

#include "base/parallel.h"
#include "dataset/read_ahead.h"
#include "stream/executor.h"
#include "stream/held_rows.h"
#include "stream/mixed_rows.h"
#include "stream/route.h"
#include "stream/row_store.h"
#include "value/array.h"

#define LARGE_HOLDING ((size_t)1 << 20)

typedef struct worker worker;

/* What one chunk leaves to the next, at one gather. Only the thread whose turn it is uses it. */
typedef struct {
    fl_held_rows held;
    fl_gather_place start; /* of the first held row */
} leftovers;

typedef struct {
    const fl_pass *pass;
    fl_job *job;
    fl_route route;
    size_t first_asked;   /* earlier chunks are read only to fill the gathers */
    leftovers *leftovers; /* by gather */
    uint64_t rows;        /* given so far */
    pthread_mutex_t lock; /* of `spares` */
    worker *spares;
    fl_chunk_watcher watcher;
    fl_read_ahead *ahead; /* NULL unless the base is a source */
} execution;

/* A thread's state for one link. */
typedef struct {
    fl_emitter output; /* first, so that its callback finds the rest */
    worker *owner;
    const fl_hop *hop;
    bool (*give_lists)(fl_emitter *self, const fl_row *row, fl_error *err); /* if it expands */
    void *local;
    uint64_t position; /* in its input, for a pick or a gather */
    fl_chunk_result result;
    fl_row_counts counts;

    /* A gather's pieces number the rows of `earlier`, and then those of `arrived`. */
    fl_held_rows earlier, arrived;
    fl_groups groups;
} link_state;

struct worker {
    execution *run;
    link_state *links, *last;
    fl_cursor *cursor;
    fl_mix_reader *mixed;
    fl_store_window stored;
    fl_arena arena;
    void *partial;
    worker *lender, *next_spare;
    fl_row_counts row_counts; /* of a dry run's row at hand */
    bool has_failed;          /* the error is complete, and on its way out through the links */

    size_t chunk;
    size_t first_whole; /* links before this did not see all of the chunk, so do not count it */
    bool past_end;
    double fraction;
};

static size_t place_of(const link_state *link)
{
    return (size_t)(link - link->owner->links);
}

static bool is_after_origin(const link_state *link)
{
    return place_of(link) > link->owner->run->route.origin;
}

static void locate(const fl_stream *stream, const fl_row *row, fl_error *err)
{
    if (err->status != FL_BAD_INPUT || !(stream->source || stream->mixing))
        return;
    fl_buf place = {0};
    if (stream->mixing)
        fl_mix_locate(stream->mixing, row, &place);
    else
        fl_source_locate(stream->source, row, &place);
    fl_error_prepend(err, "%s", fl_buf_cstr(&place));
    fl_buf_free(&place);
}

/* Under --skip-bad-rows, counts the row that failed at this link and returns true. */
static bool skip_row(link_state *at, const fl_row *row, const char *reason, fl_error *err)
{
    const fl_stream *link = at->hop->link;
    if (err->is_limit || !fl_link_owns_index(link))
        return false;
    if (!link->skips_bad_rows)
        return (link->source || (link->mixing && !fl_link_is_base(link))) &&
               fl_advise(err, "--skip-bad-rows would leave such rows out");
    fl_count_row(&at->counts, FL_LEFT_OUT, reason, row->number);
    fl_count_problem(&at->counts, err->message);
    return true;
}

static bool is_row_failure(const fl_error *err)
{
    /* An endless template would use up its whole allowance again on every row. */
    return err->status == FL_BAD_INPUT && !err->is_limit;
}

static bool map_row(link_state *at, const fl_row *row, fl_error *err)
{
    worker *w = at->owner;
    const fl_operator *op = at->hop->link->op;
    if (FL_LIKELY(op->map->map(op->state, at->local, row, &at->output, err)))
        return true;
    if (w->has_failed || (is_after_origin(at) && is_row_failure(err)))
        return false;
    locate(at->hop->link, row, err);
    w->has_failed =
        err->status != FL_BAD_INPUT ||
        !skip_row(at, row, fl_arena_format(&w->arena, "they fail in the %s stage", op->name), err);
    return !w->has_failed;
}

/* Whether the groups of a gather are only counted. */
static bool is_unread(const link_state *gather)
{
    return gather == gather->owner->last && !gather->owner->run->pass->add &&
           !gather->hop->link->op->gather->refuse;
}

static void hold_row(link_state *at, const fl_row *row)
{
    const fl_operator *op = at->hop->link->op;
    fl_row bare = fl_row_with(row, fl_null());
    if (at->position++ >= at->hop->start.row)
        fl_hold_row(&at->arrived, is_unread(at) ? &bare : row, op->gather->length(op->state, row));
}

static bool give_to_pass(fl_emitter *self, const fl_row *row, fl_error *err)
{
    link_state *from = (link_state *)self;
    worker *w = from->owner;
    const fl_pass *pass = w->run->pass;
    /* One row of the base may give very many. */
    if (++from->result.rows % 64 == 0 && (w->has_failed = !fl_job_check(w->run->job, err)))
        return false;
    if (!pass->add || w->chunk < w->run->first_asked ||
        FL_LIKELY(pass->add(pass->context, w->partial, row, &w->arena, err)))
        return true;
    locate(from->hop->link, row, err);
    w->has_failed = true;
    return false;
}

static bool give_to_link(fl_emitter *self, const fl_row *row, fl_error *err)
{
    link_state *from = (link_state *)self, *to = from + 1;
    const fl_stream *link = to->hop->link;
    from->result.rows++;
    if (link->kind == FL_LINK_MAP)
        return map_row(to, row, err);
    if (link->kind == FL_LINK_PICK) {
        fl_row placed = *row;
        placed.position = to->position++;
        return !fl_selection_has(&link->selection, placed.position) ||
               fl_emit(&to->output, &placed, err);
    }
    if (link->kind == FL_LINK_ALIAS)
        return fl_emit(&to->output, row, err);
    hold_row(to, row);
    return true;
}

/* Gives a row of a dry run's origin, and tells the pass what became of it. */
static bool give_and_watch(fl_emitter *self, const fl_row *row, fl_error *err)
{
    link_state *from = (link_state *)self;
    worker *w = from->owner;
    bool ok = (from == w->last ? give_to_pass : give_to_link)(self, row, err);
    if (w->has_failed)
        return false;
    w->run->pass->add_outcome(w->partial, (fl_row_outcome){&w->row_counts, ok ? NULL : err});
    fl_row_counts_clear(&w->row_counts);
    return true;
}

static bool expand_and_give(fl_emitter *self, const fl_row *row, fl_error *err)
{
    fl_row expanded = *row;
    expanded.value = fl_expand_arrays(&row->value, self->arena);
    return ((link_state *)self)->give_lists(self, &expanded, err);
}

static void *open_worker(void *context)
{
    execution *run = context;
    const fl_pass *pass = run->pass;
    worker *w = FL_NEW(worker);
    w->run = run;
    w->partial = pass->open ? pass->open(pass->context) : NULL;
    w->links = fl_calloc(run->route.hops.count, sizeof *w->links);
    w->last = w->links + run->route.hops.count - 1;
    for (link_state *at = w->links; at <= w->last; at++) {
        at->owner = w;
        at->hop = &run->route.hops.items[place_of(at)];
        at->output =
            (fl_emitter){place_of(at) == run->route.origin ? give_and_watch
                         : at == w->last                   ? give_to_pass
                                                           : give_to_link,
                         &w->arena, is_after_origin(at) ? &w->row_counts : &at->counts,
                         at->hop->json_is_enough, pass->trace ? pass->trace(w->partial) : NULL};
        if (at->hop->expands_arrays) {
            at->give_lists = at->output.emit;
            at->output.emit = expand_and_give;
        }
        const fl_stream *link = at->hop->link;
        if (link->kind == FL_LINK_MAP && link->op->map->open)
            at->local = link->op->map->open(link->op->state);
        if (link->kind == FL_LINK_SOURCE)
            w->cursor = fl_cursor_open(link->source, run->route.wanted);
        if (link->kind == FL_LINK_MIX)
            w->mixed = fl_mix_reader_open(link->mixing, run->route.wanted);
    }
    return w;
}

static void trade_rows(fl_held_rows *a, fl_held_rows *b)
{
    fl_held_rows kept = *a;
    *a = *b;
    *b = kept;
    fl_held_rows_clear(a);
}

/* All that the groups of the first gather pass through. It is empty before that gather's turn, and
 * after the merge. */
static void trade_buffers(worker *w)
{
    const fl_route *route = &w->run->route;
    void *partial = w->partial;
    w->partial = w->lender->partial;
    w->lender->partial = partial;
    for (size_t i = 0; i < route->gathers.count; i++) {
        link_state *own = &w->links[route->gathers.items[i]],
                   *lent = &w->lender->links[route->gathers.items[i]];
        trade_rows(&own->earlier, &lent->earlier);
        if (i > 0)
            trade_rows(&own->arrived, &lent->arrived);
    }
}

static void borrow_buffers(worker *w)
{
    execution *run = w->run;
    pthread_mutex_lock(&run->lock);
    if ((w->lender = run->spares))
        run->spares = w->lender->next_spare;
    pthread_mutex_unlock(&run->lock);
    w->lender = w->lender ? w->lender : open_worker(run);
    trade_buffers(w);
}

static void return_buffers(worker *w)
{
    execution *run = w->run;
    if (!w->lender)
        return;
    trade_buffers(w);
    pthread_mutex_lock(&run->lock);
    w->lender->next_spare = run->spares;
    run->spares = w->lender;
    pthread_mutex_unlock(&run->lock);
    w->lender = NULL;
}

static void close_worker(void *context, void *local)
{
    const fl_pass *pass = ((execution *)context)->pass;
    worker *w = local;
    return_buffers(w);
    for (link_state *at = w->links; at <= w->last; at++) {
        if (at->local)
            at->hop->link->op->map->close(at->local);
        fl_row_counts_free(&at->counts);
        fl_held_rows_free(&at->earlier);
        fl_held_rows_free(&at->arrived);
        free(at->groups.pieces.items);
        free(at->groups.groups.items);
    }
    if (pass->close)
        pass->close(pass->context, w->partial);
    fl_cursor_close(w->cursor);
    fl_row_counts_free(&w->row_counts);
    fl_mix_reader_close(w->mixed);
    fl_buf_free(&w->stored.bytes);
    fl_arena_free(&w->arena);
    free(w->links);
    free(w);
}

/* Readies the links, and sees whether a selection ends before this chunk. */
static void enter_chunk(worker *w, size_t chunk)
{
    const fl_route *route = &w->run->route;
    w->chunk = chunk;
    w->past_end = false;
    w->first_whole = route->early_pick == FL_NONE ? 0 : route->early_pick;
    for (link_state *at = w->links; at <= w->last; at++) {
        const fl_stream *link = at->hop->link;
        at->result = (fl_chunk_result){.counts = &at->counts};
        fl_row_counts_clear(&at->counts);
        if (link->kind == FL_LINK_PICK)
            at->position = fl_index_chunk_start(link->input->index, chunk);
        if (link->kind == FL_LINK_GATHER) {
            /* From the first row on it may be uncounted, but then no row is passed over. */
            at->position = at->hop->start.row ? fl_index_chunk_start(link->input->index, chunk) : 0;
            at->position = FL_MIN(at->position, at->hop->start.row);
            fl_held_rows_clear(&at->arrived);
        }
        bool is_counted_ahead =
            link->kind == FL_LINK_PICK || (fl_link_is_base(link) && link->kind != FL_LINK_SOURCE);
        if (is_counted_ahead && !w->past_end && chunk >= fl_index_read(link->index).chunks) {
            w->past_end = true;
            w->first_whole = place_of(at) + 1;
        }
    }
}

static bool find_extent(const fl_stream *base, size_t chunk, fl_extent *out, fl_error *err)
{
    if (base->kind == FL_LINK_SOURCE)
        return fl_source_chunk(base->source, chunk, out, err);
    uint64_t first = fl_index_chunk_start(base->index, chunk),
             end = fl_index_chunk_start(base->index, chunk + 1);
    *out = (fl_extent){first, end - first, (double)end / (double)fl_index_read(base->index).rows};
    return true;
}

/* Reads the base's row at a position, and hands it on. */
static inline bool read_row(worker *w, uint64_t position, fl_error *err)
{
    fl_stream *base = w->links->hop->link;
    fl_row row;
    bool found = true;
    fl_arena_reset(&w->arena);
    if (base->kind == FL_LINK_MEMORY)
        return fl_emit(&w->links->output, &base->rows[position], err);
    if (w->cursor  ? fl_cursor_read(w->cursor, position, &w->arena, &row, &found, err)
        : w->mixed ? fl_mix_read(w->mixed, position, &w->arena, &row, err)
                   : fl_store_read(&base->store, base->selection.order[position],
                                   &w->run->route.wanted, &w->stored, &w->arena, &row, err))
        return !found || fl_emit(&w->links->output, &row, err);
    return err->status == FL_BAD_ROW && skip_row(w->links, &row, "they cannot be read", err);
}

static bool work(void *context, void *local, size_t index, bool *past_end, fl_error *err)
{
    const execution *run = context;
    const fl_route *route = &run->route;
    worker *w = local;
    fl_extent extent = {0};
    if ((*past_end = route->chunks.first + index >= route->chunks.end))
        return true;
    enter_chunk(w, route->chunks.first + index);
    if (!w->past_end && !find_extent(w->links->hop->link, w->chunk, &extent, err))
        return false;
    w->past_end |= extent.rows == 0;
    w->fraction = extent.fraction;
    if (!w->past_end && route->last_pick != FL_NONE &&
        fl_pick_skips(route->hops.items[route->last_pick].link, w->chunk)) {
        w->first_whole = route->last_pick + 1;
        return true;
    }
    if (run->ahead && !w->past_end)
        fl_read_ahead_of(run->ahead, w->chunk);
    link_state *early = route->early_pick == FL_NONE ? NULL : &w->links[route->early_pick];
    for (uint64_t at = extent.first_row; at < extent.first_row + extent.rows; at++) {
        if (early && !fl_selection_has(&early->hop->link->selection, at))
            continue;
        if (early)
            early->position = at;
        if (!read_row(w, at, err) || (at % 16 == 0 && !fl_job_check(run->job, err)))
            return false;
    }
    return true;
}

static const fl_row *held_row(const link_state *at, size_t index)
{
    return index < at->earlier.rows.count ? &at->earlier.rows.items[index]
                                          : &at->arrived.rows.items[index - at->earlier.rows.count];
}

static void group_rows(void *context, void *local, size_t turn)
{
    execution *run = context;
    worker *w = local;
    link_state *at = &w->links[run->route.gathers.items[turn]];
    leftovers *left = &run->leftovers[turn];
    const fl_operator *op = at->hop->link->op;
    fl_groups *groups = &at->groups;
    size_t waited = left->held.rows.count, count = waited + at->arrived.rows.count;

    for (size_t i = 0; i < at->arrived.lengths.count; i++)
        FL_PUSH(left->held.lengths, at->arrived.lengths.items[i]);
    groups->pieces.count = groups->groups.count = groups->done = 0;
    groups->used = left->start.used;
    if (count > 0)
        op->gather->group(op->state, left->held.lengths.items, count, w->past_end, groups);
    assert(groups->done <= count && (!w->past_end || groups->done == count));
    left->held.lengths.count = waited;

    /* The thread takes the rows that it will build from, and copies back those that still wait. */
    fl_held_rows_clear(&at->earlier);
    size_t first_left = waited;
    if (groups->groups.count > 0 || groups->done > 0) {
        /* A trace has written to the thread's own partial already. */
        if (turn == 0 && left->held.arena.reserved >= LARGE_HOLDING && !run->pass->trace)
            borrow_buffers(w);
        fl_held_rows emptied = at->earlier;
        at->earlier = left->held;
        left->held = emptied;
        for (first_left = groups->done; first_left < waited; first_left++)
            fl_hold_row(&left->held, &at->earlier.rows.items[first_left],
                        at->earlier.lengths.items[first_left]);
    }
    for (size_t i = first_left - waited; i < at->arrived.rows.count; i++)
        fl_hold_row(&left->held, &at->arrived.rows.items[i], at->arrived.lengths.items[i]);
    left->start = (fl_gather_place){left->start.row + groups->done, groups->used};
    at->result.is_gathered = true;
    at->result.rest = left->start;
}

/* A group has its first row's number and line, and the position of the row that completed it. So a
 * shard knows its own groups by their position, as it does its rows. */
static bool build_groups(void *context, void *local, size_t turn, fl_error *err)
{
    const execution *run = context;
    worker *w = local;
    link_state *at = &w->links[run->route.gathers.items[turn]];
    const fl_operator *op = at->hop->link->op;
    size_t held = at->earlier.rows.count + at->arrived.rows.count;
    for (size_t i = 0, first = 0; i < at->groups.groups.count; i++) {
        fl_group group = at->groups.groups.items[i];
        fl_piece *pieces = at->groups.pieces.items + first;
        size_t count = group.end - first;
        uint64_t length = 0;
        assert(group.end > first);
        first = group.end;
        for (size_t k = 0; k < count; k++) {
            pieces[k].row = held_row(at, pieces[k].index);
            length += pieces[k].to - pieces[k].from;
        }
        const char *refusal =
            op->gather->refuse ? op->gather->refuse(op->state, pieces, count) : NULL;
        if (refusal) {
            fl_count_lost(&at->counts, FL_LEFT_OUT, refusal, pieces->row->number, length);
            continue;
        }
        at->result.length += length;
        fl_arena_reset(&w->arena);
        fl_row row = *pieces->row;
        row.position = group.cause < held ? held_row(at, group.cause)->position : UINT64_MAX;
        if (!is_unread(at))
            row.value = op->gather->build(op->state, pieces, count, &w->arena);
        if (!fl_emit(&at->output, &row, err) || !fl_job_check(run->job, err))
            return false;
    }
    return true;
}

/* Each gather has a turn, and the pass may have one after them. */
static void take_turn(void *context, void *local, size_t turn)
{
    const execution *run = context;
    if (turn < run->route.gathers.count)
        group_rows(context, local, turn);
    else
        run->pass->take_turn(run->pass->context, ((worker *)local)->partial);
}

static bool resume(void *context, void *local, size_t turn, fl_error *err)
{
    const execution *run = context;
    if (turn < run->route.gathers.count)
        return build_groups(context, local, turn, err);
    if (run->pass->resume)
        run->pass->resume(run->pass->context, ((worker *)local)->partial);
    return true;
}

static void record_chunk(link_state *at)
{
    const worker *w = at->owner;
    const fl_stream *link = at->hop->link;
    fl_chunk_watcher watcher = w->run->watcher;
    if (watcher.note)
        watcher.note(watcher.context, link, w->chunk, w->past_end ? NULL : &at->result);
    if (w->past_end && !at->hop->is_after_gather) {
        fl_index_end(link->index, w->chunk);
        return;
    }
    if (w->past_end && link->kind == FL_LINK_GATHER && link->op->gather->summarize) {
        fl_index_state before = fl_index_read(link->index);
        link->op->gather->summarize(link->op->state, before.rows + at->result.rows,
                                    before.length + at->result.length, &at->counts);
    }
    at->result.is_last = w->past_end;
    fl_index_record(link->index, w->chunk, &at->result);
}

static bool merge(void *context, void *local, size_t index, bool *enough, fl_error *err)
{
    (void)index;
    execution *run = context;
    const fl_pass *pass = run->pass;
    worker *w = local;
    for (link_state *at = w->links + w->first_whole; at <= w->last && !is_after_origin(at); at++)
        if (fl_link_owns_index(at->hop->link))
            record_chunk(at);
    if (pass->activity && !w->past_end)
        fl_job_report(run->job, pass->activity, w->fraction, run->rows += w->last->result.rows);
    if (pass->is_last && w->cursor && !w->past_end)
        fl_source_discard(w->links->hop->link->source, w->chunk);
    bool has_rows = !w->past_end || w->last->result.rows > 0,
         ok = !has_rows || !pass->merge || pass->merge(pass->context, w->partial, enough, err);
    *enough |= w->past_end;
    return_buffers(w);
    return ok;
}

static bool seems_last(const void *local)
{
    return ((const worker *)local)->fraction >= 1;
}

static bool is_skipped(const void *pick, size_t chunk)
{
    return fl_pick_skips(pick, chunk);
}

bool fl_execute(fl_stream *stream, const fl_pass *pass, fl_chunk_range chunks, fl_job *job,
                fl_error *err)
{
    return fl_execute_watched(stream, pass, chunks, (fl_chunk_watcher){0}, job, err);
}

bool fl_execute_watched(fl_stream *stream, const fl_pass *pass, fl_chunk_range chunks,
                        fl_chunk_watcher watcher, fl_job *job, fl_error *err)
{
    fl_arena arena = {0};
    execution run = {pass,
                     job,
                     fl_route_find(stream, pass, chunks, &arena),
                     .first_asked = chunks.first,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .watcher = watcher};
    const fl_route *route = &run.route;
    run.leftovers = fl_arena_zero(&arena, route->gathers.count, sizeof *run.leftovers);
    for (size_t i = 0; i < route->gathers.count; i++)
        run.leftovers[i].start = route->hops.items[route->gathers.items[i]].start;
    fl_stream *base = route->hops.items[0].link;
    const fl_stream *pick =
        route->last_pick == FL_NONE ? NULL : route->hops.items[route->last_pick].link;
    fl_read_ahead ahead = {base->source,      &route->wanted,           route->chunks.first,
                           route->chunks.end, pick ? is_skipped : NULL, .context = pick};
    run.ahead = base->kind == FL_LINK_SOURCE ? &ahead : NULL;
    size_t turns = route->gathers.count + (pass->take_turn != NULL);
    fl_parallel pieces = {&run,  open_worker, work,   merge,     close_worker,
                          turns, take_turn,   resume, seems_last};
    bool ok = ((base->kind != FL_LINK_REORDER && base->kind != FL_LINK_MIX) ||
               fl_store_chunks(base, route->chunks, pick, job, err)) &&
              fl_parallel_run(&pieces, job, err);
    for (size_t i = 0; i < route->gathers.count; i++)
        fl_held_rows_free(&run.leftovers[i].held);
    for (worker *spare; (spare = run.spares); close_worker(&run, spare))
        run.spares = spare->next_spare;
    fl_arena_free(&arena);
    return ok;
}

uint32_t fl_gather_length(const fl_stream *gather, const fl_row *row)
{
    return gather->op->gather->length(gather->op->state, row);
}

void fl_count_by_lengths(fl_stream *gather, fl_str lengths)
{
    const fl_operator *op = gather->op;
    fl_stream_index *input = gather->input->index;
    /* An earlier gather has a chunk for the end already. */
    size_t last =
        fl_index_read(input).chunks - (fl_stream_before_gathers(gather->input) != gather->input);
    FL_VEC(uint32_t) held = {0};
    fl_groups groups = {0};
    fl_row_counts counts = {0};
    fl_gather_place start = {0};
    uint64_t all_groups = 0, all_length = 0;
    for (size_t chunk = 0; chunk <= last; chunk++) {
        uint64_t end = fl_index_chunk_start(input, chunk + 1);
        while (lengths.len > 0 && start.row + held.count < end)
            FL_PUSH(held, (uint32_t)fl_take_number(&lengths));
        groups.pieces.count = groups.groups.count = groups.done = 0;
        if (held.count > 0)
            op->gather->group(op->state, held.items, held.count, chunk == last, &groups);
        if (groups.done > 0)
            memmove(held.items, held.items + groups.done,
                    (held.count -= groups.done) * sizeof *held.items);
        start = (fl_gather_place){start.row + groups.done, groups.used};
        fl_chunk_result result = {groups.groups.count, &counts, chunk == last, true, .rest = start};
        for (size_t i = 0; result.rows > 0 && i < groups.groups.items[result.rows - 1].end; i++)
            result.length += groups.pieces.items[i].to - groups.pieces.items[i].from;
        all_groups += result.rows;
        all_length += result.length;
        if (result.is_last && op->gather->summarize)
            op->gather->summarize(op->state, all_groups, all_length, &counts);
        fl_index_record(gather->index, chunk, &result);
    }
    free(held.items);
    free(groups.pieces.items);
    free(groups.groups.items);
    fl_row_counts_free(&counts);
}
