/* Runs a stream's links over its chunks, on every thread. */
#include <stdlib.h>

#include "base/parallel.h"
#include "stream/stream_internal.h"

typedef struct {
    const fl_pass *sweep;
    fl_job *job;
    FL_VEC(fl_stream *) links; /* from the last to the base */
    fl_projection wanted;      /* of the base */
    bool *json_is_enough;      /* by link, for its output */
    /* A pick that knows its rows by the base's positions, so the others are never read. */
    size_t early_pick;
    size_t last_pick; /* whose rows are the fewest, so no chunk is read that it skips */
    size_t first, count;
    uint64_t rows; /* given so far */
    fl_arena arena;
} sweeper;

/* Where a failure is the sweep's own, and no link's. */
#define IN_THE_VISIT (FL_NONE - 1)

typedef struct worker worker;

/* A thread's state for one link. */
typedef struct {
    fl_emitter output;
    worker *owner;
    size_t index;
    void *local;
    uint64_t position; /* of a pick, in its input */
    uint64_t given;
    fl_row_counts counts;
} link_state;

struct worker {
    sweeper *run;
    link_state *links;
    fl_cursor *cursor;
    fl_buf stored;
    fl_arena arena;
    void *part;
    size_t failed_in; /* the link whose stage failed, or FL_NONE */
    size_t cut_below; /* links from this index on did not see the whole chunk */
    bool past_end;
    double fraction;
};

/* Hands a row from one link to the next, or to the sweep. */
static bool pass_on(fl_emitter *self, const fl_row *row, fl_error *err)
{
    link_state *from = (link_state *)self, *to = from - 1;
    worker *w = from->owner;
    const fl_pass *sweep = w->run->sweep;
    from->given++;
    if (from->index == 0) {
        bool ok = !sweep->visit || sweep->visit(sweep->context, w->part, row, &w->arena, err);
        w->failed_in = ok ? w->failed_in : IN_THE_VISIT;
        return ok;
    }
    const fl_stream *link = w->run->links.items[to->index];
    if (link->kind == FL_LINK_PICK) {
        fl_row placed = *row;
        placed.position = to->position++;
        return !fl_selection_has(&link->selection, placed.position) ||
               pass_on(&to->output, &placed, err);
    }
    if (link->stage->type->map->map(link->stage->binding.state, to->local, row, &to->output, err))
        return true;
    w->failed_in = w->failed_in == FL_NONE ? to->index : w->failed_in;
    return false;
}

static void *open_worker(void *context)
{
    sweeper *run = context;
    worker *w = FL_NEW(worker);
    w->run = run;
    w->links = fl_calloc(run->links.count, sizeof *w->links);
    for (size_t i = 0; i < run->links.count; i++) {
        const fl_stream *link = run->links.items[i];
        link_state *state = &w->links[i];
        *state = (link_state){
            {pass_on, &w->arena, &state->counts, run->json_is_enough[i]}, .owner = w, .index = i};
        if (link->stage && link->stage->type->map->open)
            state->local = link->stage->type->map->open(link->stage->binding.state);
        if (link->kind == FL_LINK_SOURCE)
            w->cursor = fl_cursor_open(link->source, run->wanted);
    }
    w->part = run->sweep->open_partial ? run->sweep->open_partial(run->sweep->context) : NULL;
    return w;
}

static void close_worker(void *context, void *local)
{
    sweeper *run = context;
    worker *w = local;
    for (size_t i = 0; i < run->links.count; i++) {
        if (w->links[i].local)
            run->links.items[i]->stage->type->map->close(w->links[i].local);
        fl_row_counts_free(&w->links[i].counts);
    }
    if (run->sweep->close_partial)
        run->sweep->close_partial(run->sweep->context, w->part);
    fl_cursor_close(w->cursor);
    fl_buf_free(&w->stored);
    fl_arena_free(&w->arena);
    free(w->links);
    free(w);
}

/* Adds the row's place to a stage's error. With --skip-bad-rows, counts the row and goes on. */
static bool handle_failure(worker *w, const fl_row *row, bool was_read, fl_error *err)
{
    size_t base = w->run->links.count - 1, culprit = was_read ? w->failed_in : base;
    fl_source *source = w->run->links.items[base]->source;
    if (was_read && err->status == FL_BAD_INPUT) {
        fl_buf place = {0};
        fl_source_locate(source, row, &place);
        fl_error_prepend(err, "%s", fl_buf_cstr(&place));
        fl_buf_free(&place);
    }
    if (err->is_limit || err->status != (was_read ? FL_BAD_INPUT : FL_BAD_ROW) || culprit > base ||
        w->run->links.items[culprit]->counter != w->run->links.items[culprit])
        return false;
    if (!fl_source_skips_bad_rows(source))
        return fl_advise(err, "--skip-bad-rows would leave such rows out");
    const fl_stage *stage = w->run->links.items[culprit]->stage;
    fl_count_row(
        &w->links[culprit].counts, FL_LEFT_OUT,
        stage ? fl_arena_format(&w->arena, "they fail in the %s stage", stage->type->options.name)
              : "they cannot be read",
        row->number);
    fl_count_problem(&w->links[culprit].counts, err->message);
    return true;
}

/* Finds the chunk's rows in the base, and readies the links. */
static bool enter_chunk(worker *w, size_t chunk, fl_extent *extent, fl_error *err)
{
    const sweeper *run = w->run;
    fl_stream *base = run->links.items[run->links.count - 1];
    w->past_end = chunk - run->first >= run->count;
    w->cut_below = run->early_pick == FL_NONE ? FL_NONE : run->early_pick + 1;
    for (size_t i = run->links.count; i-- > 0;) {
        fl_stream *link = run->links.items[i];
        w->links[i].given = 0;
        fl_row_counts_clear(&w->links[i].counts);
        if (link->kind == FL_LINK_PICK)
            w->links[i].position = fl_stream_chunk_start(link->input, chunk);
        if ((link->kind == FL_LINK_PICK || link->kind == FL_LINK_REORDER) &&
            chunk >= link->ends.count && !w->past_end) {
            w->past_end = true;
            w->cut_below = i;
        }
    }
    *extent = (fl_extent){0};
    if (w->past_end)
        return true;
    if (base->kind == FL_LINK_SOURCE)
        return fl_source_chunk(base->source, chunk, extent, err);
    uint64_t first = chunk * FL_REORDER_CHUNK, end = base->ends.items[chunk];
    *extent = (fl_extent){first, end - first, (double)end / (double)base->selection.count};
    return true;
}

static bool work(void *context, void *local, size_t index, bool *past_end, fl_error *err)
{
    sweeper *run = context;
    worker *w = local;
    size_t last = run->links.count - 1;
    fl_extent extent;
    if ((*past_end = index >= run->count))
        return true;
    if (!enter_chunk(w, run->first + index, &extent, err))
        return false;
    w->past_end |= extent.rows == 0;
    w->fraction = extent.fraction;
    if (!w->past_end && run->last_pick != FL_NONE &&
        fl_pick_skips(run->links.items[run->last_pick], run->first + index)) {
        w->cut_below = FL_MIN(w->cut_below, run->last_pick);
        return true;
    }
    for (uint64_t at = extent.first_row; at < extent.first_row + extent.rows; at++) {
        if (run->early_pick != FL_NONE) {
            if (!fl_selection_has(&run->links.items[run->early_pick]->selection, at))
                continue;
            w->links[run->early_pick].position = at;
        }
        fl_row row;
        bool found = true;
        fl_arena_reset(&w->arena);
        w->failed_in = FL_NONE;
        bool was_read = w->cursor ? fl_cursor_read(w->cursor, at, &w->arena, &row, &found, err)
                                  : fl_reorder_read(run->links.items[last], at, &run->wanted,
                                                    &w->stored, &w->arena, &row, err);
        if (!(was_read && (!found || pass_on(&w->links[last].output, &row, err))) &&
            !handle_failure(w, &row, was_read, err))
            return false;
        if (at % 16 == 0 && !fl_job_check(run->job, err))
            return false;
    }
    return true;
}

static bool merge(void *context, void *local, size_t index, bool *enough, fl_error *err)
{
    sweeper *run = context;
    worker *w = local;
    size_t chunk = run->first + index;
    for (size_t i = 0; i < FL_MIN(run->links.count, w->cut_below); i++)
        if (run->links.items[i]->counter == run->links.items[i])
            fl_stream_record(run->links.items[i], chunk, w->links[i].given, &w->links[i].counts,
                             w->past_end);
    if ((*enough = w->past_end))
        return true;
    if (run->sweep->activity)
        fl_job_report(run->job, run->sweep->activity, w->fraction, run->rows += w->links[0].given);
    if (run->sweep->is_last && w->cursor)
        fl_source_discard(run->links.items[0]->source, chunk);
    return !run->sweep->merge || run->sweep->merge(run->sweep->context, w->part, enough, err);
}

/* Works back from what the sweep reads to what the base must decode. */
static void plan_links(sweeper *run, fl_stream *stream)
{
    fl_stream *base = stream;
    for (; base->kind != FL_LINK_REORDER && base->input; base = base->input)
        FL_ARENA_PUSH(&run->arena, run->links, base);
    FL_ARENA_PUSH(&run->arena, run->links, base);
    fl_projection wanted = run->sweep->fields;
    run->json_is_enough = FL_ARENA_ARRAY(&run->arena, bool, run->links.count);
    run->early_pick = run->last_pick = FL_NONE;
    for (size_t i = 0; i < run->links.count; i++) {
        const fl_stream *link = run->links.items[i];
        run->json_is_enough[i] = wanted.or_written & FL_AS_JSON && !wanted.all && wanted.count == 0;
        if (link->kind == FL_LINK_PICK && link->input->counter == base &&
            (base->kind == FL_LINK_REORDER || fl_stream_is_indexed(base)))
            run->early_pick = i;
        if (link->kind == FL_LINK_PICK)
            run->last_pick = FL_MIN(run->last_pick, i);
        if (!link->stage)
            continue;
        const fl_binding *binding = &link->stage->binding;
        wanted.all |= wanted.or_written && !binding->keeps_rows;
        wanted = binding->replaces_row ? binding->reads
                                       : fl_projection_join(wanted, binding->reads, &run->arena);
    }
    run->wanted = wanted;
}

/* Counts the chunks before the pick's first row as empty, without a turn of the threads for each.
 */
static void pass_empty_chunks(sweeper *run, const fl_stream *pick)
{
    for (; run->first < pick->ends.count && fl_pick_skips(pick, run->first); run->first++)
        for (size_t i = 0; i < run->last_pick; i++)
            if (run->links.items[i]->counter == run->links.items[i])
                fl_stream_record(run->links.items[i], run->first, 0, NULL, false);
}

bool fl_sweep_chunks(fl_stream *stream, const fl_pass *sweep, size_t first, size_t count,
                     fl_job *job, fl_error *err)
{
    sweeper run = {.sweep = sweep, .job = job, .first = first, .count = count};
    plan_links(&run, stream);
    fl_stream *base = run.links.items[run.links.count - 1];
    /* Whoever reads a page will read others, so then all is stored at once. */
    const fl_stream *pick =
        run.last_pick != FL_NONE && count == SIZE_MAX ? run.links.items[run.last_pick] : NULL;
    if (pick)
        pass_empty_chunks(&run, pick);
    bool ok =
        (base->kind == FL_LINK_SOURCE || fl_reorder_store(base, pick, job, err)) &&
        fl_parallel_run(&(fl_parallel){&run, open_worker, work, merge, close_worker}, job, err);
    fl_arena_free(&run.arena);
    return ok;
}

bool fl_pass_run(fl_stream *stream, const fl_pass *sweep, fl_job *job, fl_error *err)
{
    bool ok = fl_sweep_chunks(stream, sweep, 0, SIZE_MAX, job, err);
    fl_source_explain(fl_stream_source(stream), job);
    return ok;
}
