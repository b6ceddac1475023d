/* Tallies what the stages after the split did in a pass. Folds overlap each other and train, and a
 * row is counted in the first part that has it. */
#include <stdlib.h>

#include "export/exporter.h"

typedef struct {
    const fl_stage *gather; /* or NULL */
    fl_tally *out;
} recounting;

typedef struct {
    fl_emitter emitter;
    void *gatherer;
    fl_tally tally;
} recounter;

static bool discard(fl_emitter *self, const fl_row *row, fl_error *err)
{
    (void)self, (void)row, (void)err;
    return true;
}

static void *open_part(void *context)
{
    const fl_stage *gather = ((recounting *)context)->gather;
    recounter *own = FL_NEW(recounter);
    own->emitter = (fl_emitter){discard, .tally = &own->tally};
    own->gatherer = gather->type->gather->open(gather->binding.state);
    return own;
}

static bool take_row(void *context, void *part, const fl_row *row, fl_arena *arena, fl_error *err)
{
    recounter *own = part;
    own->emitter.arena = arena;
    return ((recounting *)context)
        ->gather->type->gather->take(own->gatherer, row, &own->emitter, err);
}

static bool merge(void *context, void *part, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    recounter *own = part;
    fl_tally_merge(((recounting *)context)->out, &own->tally);
    fl_tally_clear(&own->tally);
    return true;
}

static void close_part(void *context, void *part)
{
    recounter *own = part;
    ((recounting *)context)->gather->type->gather->close(own->gatherer);
    fl_tally_free(&own->tally);
    free(own);
}

/* Runs the stages on some of the pass's rows, and writes nothing. Takes over `*positions`. */
static bool recount(const fl_pass *p, fl_selection *positions, recounting count, fl_job *job,
                    fl_error *err)
{
    fl_stream *rows = fl_stream_select(p->rows, positions, NULL),
              *output = fl_stream_rebase(p->output, p->rows, rows);
    fl_sweep sweep = {"counting", FL_ALL_FIELDS, &count,    .open_part = open_part,
                      take_row,   merge,         close_part};
    if (!count.gather)
        sweep = (fl_sweep){.phase = sweep.phase, .fields = sweep.fields};
    bool ok = fl_stream_sweep(output, &sweep, job, err);
    fl_stream_tally(output, rows, count.out);
    fl_stream_unref(output);
    fl_stream_unref(rows);
    return ok;
}

/* Where the `fresh` rows are in the pass, which has `all` its parts' rows or a shard's range. */
static fl_selection positions_of(const fl_pass *p, const fl_sink_format *format,
                                 const fl_selection *all, const fl_selection *fresh)
{
    bool is_counted;
    fl_selection positions = fl_selection_none(fl_stream_known_rows(p->rows, &is_counted));
    uint64_t first = format->gather ? 0 : p->first_position;
    for (uint64_t state = 0, row, at = 0;
         at < first + positions.total && fl_selection_next(all, &state, &row); at++)
        if (at >= first && fl_selection_has(fresh, row))
            fl_selection_add(&positions, at - first);
    return positions;
}

/* A map stage sees each row of a pass once, and a gather stage once for each part. */
static uint64_t count_gathered(const fl_pass *p)
{
    uint64_t count = 0;
    for (size_t i = 0; i < p->parts.count; i++)
        count += p->parts.items[i]->repeats ? 0 : p->parts.items[i]->rows->count;
    return count;
}

/* A tally names only a few of its rows, so one that covers repeats is made again without them. */
static bool discount_repeats(fl_exporter *e, const fl_pass *p, const fl_sink_format *format,
                             fl_tally *tally, fl_error *err)
{
    fl_selection all = fl_pass_rows(p), fresh = fl_selection_copy(&all);
    fl_selection_subtract(&fresh, &e->tallied);
    fl_selection_unite(&e->tallied, &fresh);
    bool ok = true, has_repeats = all.count > fresh.count ||
                                  (format->gather && count_gathered(p) > fresh.count);
    if (has_repeats && fl_tally_forget_named_rows(tally) && fresh.count > 0) {
        fl_selection positions = positions_of(p, format, &all, &fresh);
        ok = recount(p, &positions, (recounting){format->gather, tally}, e->request.job, err);
    }
    fl_selection_free(&fresh);
    fl_selection_free(&all);
    return ok;
}

bool fl_export_tally(fl_exporter *e, const char *task, const fl_pass *p,
                     const fl_sink_format *format, const fl_tally *gathered, fl_error *err)
{
    /* With a gather stage, the last shard has seen every row. */
    if (format->gather && format->is_cut)
        return true;
    fl_tally tally = {0};
    fl_stream_tally(p->output, p->rows, &tally);
    fl_tally_merge(&tally, gathered);
    bool ok = !e->layout.partition.folds || !p->parts.items[0]->rows ||
              discount_repeats(e, p, format, &tally, err);
    for (size_t i = 0; task && i < tally.lines.count; i++)
        tally.lines.items[i].reason =
            fl_arena_format(&tally.arena, "%s: %s", task, tally.lines.items[i].reason);
    fl_tally_merge(&e->report->tally, &tally);
    fl_tally_free(&tally);
    return ok;
}
