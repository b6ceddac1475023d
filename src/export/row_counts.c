/* Tallies what the stages after the split did in a pass. Folds overlap each other and train, and a
 * row is counted in the first part that has it. */
#include <stdlib.h>

#include "export/exporter.h"

typedef struct {
    const fl_stage *gather; /* or NULL */
    fl_row_counts *out;
} recounting;

typedef struct {
    fl_emitter emitter;
    void *gatherer;
    fl_row_counts counts;
} recounter;

static bool discard(fl_emitter *self, const fl_row *row, fl_error *err)
{
    (void)self, (void)row, (void)err;
    return true;
}

static void *open_partial(void *context)
{
    const fl_stage *gather = ((recounting *)context)->gather;
    recounter *own = FL_NEW(recounter);
    own->emitter = (fl_emitter){discard, .counts = &own->counts};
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
    fl_row_counts_merge(((recounting *)context)->out, &own->counts);
    fl_row_counts_clear(&own->counts);
    return true;
}

static void close_partial(void *context, void *part)
{
    recounter *own = part;
    ((recounting *)context)->gather->type->gather->close(own->gatherer);
    fl_row_counts_free(&own->counts);
    free(own);
}

/* Runs the stages on some of the pass's rows, and writes nothing. Takes over `*positions`. */
static bool recount(const fl_write_group *p, fl_selection *positions, recounting count, fl_job *job,
                    fl_error *err)
{
    fl_stream *rows = fl_stream_select(p->rows, positions, NULL),
              *output = fl_stream_rebase(p->output, p->rows, rows);
    fl_pass sweep = {"counting", FL_ALL_FIELDS, &count,       .open_partial = open_partial,
                     take_row,   merge,         close_partial};
    if (!count.gather)
        sweep = (fl_pass){.activity = sweep.activity, .fields = sweep.fields};
    bool ok = fl_pass_run(output, &sweep, job, err);
    fl_stream_row_counts(output, rows, count.out);
    fl_stream_unref(output);
    fl_stream_unref(rows);
    return ok;
}

/* Where the `fresh` rows are in the pass, which has `all` its parts' rows or a shard's range. */
static fl_selection positions_of(const fl_write_group *p, const fl_sink_format *format,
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
static uint64_t count_gathered(const fl_write_group *p)
{
    uint64_t count = 0;
    for (size_t i = 0; i < p->parts.count; i++)
        count += p->parts.items[i]->repeats ? 0 : p->parts.items[i]->rows->count;
    return count;
}

/* A tally names only a few of its rows, so one that covers repeats is made again without them. */
static bool discount_repeats(fl_exporter *e, const fl_write_group *p, const fl_sink_format *format,
                             fl_row_counts *counts, fl_error *err)
{
    fl_selection all = fl_write_group_rows(p), fresh = fl_selection_copy(&all);
    fl_selection_subtract(&fresh, &e->tallied);
    fl_selection_unite(&e->tallied, &fresh);
    bool ok = true, has_repeats = all.count > fresh.count ||
                                  (format->gather && count_gathered(p) > fresh.count);
    if (has_repeats && fl_row_counts_forget_named(counts) && fresh.count > 0) {
        fl_selection positions = positions_of(p, format, &all, &fresh);
        ok = recount(p, &positions, (recounting){format->gather, counts}, e->request.job, err);
    }
    fl_selection_free(&fresh);
    fl_selection_free(&all);
    return ok;
}

bool fl_export_count(fl_exporter *e, const char *template_folder, const fl_write_group *p,
                     const fl_sink_format *format, const fl_row_counts *gathered, fl_error *err)
{
    /* With a gather stage, the last shard has seen every row. */
    if (format->gather && format->is_cut)
        return true;
    fl_row_counts counts = {0};
    fl_stream_row_counts(p->output, p->rows, &counts);
    fl_row_counts_merge(&counts, gathered);
    bool ok = !e->layout.partition.folds || !p->parts.items[0]->rows ||
              discount_repeats(e, p, format, &counts, err);
    for (size_t i = 0; template_folder && i < counts.lines.count; i++)
        counts.lines.items[i].reason =
            fl_arena_format(&counts.arena, "%s: %s", template_folder, counts.lines.items[i].reason);
    fl_row_counts_merge(&e->report->counts, &counts);
    fl_row_counts_free(&counts);
    return ok;
}
