#include "ui/state/queries/stats.h"

/* The values of each field that a cross table has a place for. */
#define MOST_CROSSED 500

/* In the order of all the rows. A new reference, or NULL. */
static fl_stream *open_shown(const ui_run *run, const ui_shown_rows *shown_rows, fl_error *err)
{
    fl_stream *all = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    if (!all || !shown_rows)
        return all ? fl_stream_ref(all) : NULL;
    return fl_stream_among(all, &shown_rows->rows, run->job, err);
}

static void tell_stats(void *context, const fl_statistics *so_far, const fl_schema *schema)
{
    ui_stats_result *partial = ui_partial(context);
    if (!partial)
        return;
    partial->fields = fl_statistics_summarize(so_far, schema, &partial->base.arena);
    ui_publish(context, partial);
}

static bool run_stats(const ui_run *run, void *result, fl_error *err)
{
    ui_stats_result *out = result;
    const ui_stats_args *args = run->question.args;
    fl_statistics_options options = {args->tokenizer ? args->tokenizer->tokenizer : NULL,
                                     .counts_words = args->measure == FL_WORDS};
    fl_stream *rows = open_shown(run, args->shown_rows, err);
    bool ok = rows && fl_compute_stats(rows, options, &(fl_stats_listener){tell_stats, (void *)run},
                                       run->job, &out->base.arena, &out->fields, err);
    fl_stream_unref(rows);
    return ok;
}

static bool run_crosstab(const ui_run *run, void *result, fl_error *err)
{
    ui_crosstab_result *out = result;
    const ui_crosstab_args *args = run->question.args;
    fl_stream *rows = open_shown(run, args->shown_rows, err);
    bool ok = rows && fl_cross_fields(rows, (fl_str[]){fl_cstr(args->down), fl_cstr(args->across)},
                                      run->job, &out->base.arena, &out->table, err);
    for (size_t side = 0; ok && side < 2; side++)
        fl_crosstab_order_numbers(&out->table, side, MOST_CROSSED);
    out->height = FL_MIN(out->table.margins[0].count, MOST_CROSSED);
    out->width = FL_MIN(out->table.margins[1].count, MOST_CROSSED);
    out->grid = fl_crosstab_grid(&out->table, out->height, out->width, &out->base.arena);
    fl_stream_unref(rows);
    return ok;
}

static void release_probe(void *self)
{
    const ui_probe *probe = self;
    for (size_t i = 0; i < probe->count; i++)
        fl_tokenizer_unref(probe->conditions[i].tokenizer);
}

ui_probe *ui_probe_new(const fl_probe *conditions, size_t count, const char *title)
{
    static const ui_query_type type = {sizeof(ui_probe), .release = release_probe};
    ui_probe *made = ui_result_new(&type);
    fl_arena *arena = &made->base.arena;
    made->conditions = fl_arena_copy(arena, conditions, count * sizeof *conditions);
    made->count = count;
    made->title = fl_arena_str(arena, fl_cstr(title)).ptr;
    for (fl_probe *own = made->conditions; own < made->conditions + count; own++) {
        own->path = fl_arena_str(arena, fl_cstr(own->path)).ptr;
        own->value.value = fl_value_copy(&own->value.value, arena);
        own->tokenizer = own->tokenizer ? fl_tokenizer_ref(own->tokenizer) : NULL;
    }
    return made;
}

static bool run_probe(const ui_run *run, void *result, fl_error *err)
{
    ui_shown_rows *out = result;
    const ui_probe_args *args = run->question.args;
    const fl_selection *among = args->shown_rows ? &args->shown_rows->rows : NULL;
    out->title = fl_arena_str(&out->base.arena, fl_cstr(args->asked->title)).ptr;
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    bool ok = rows;
    for (size_t i = 0; ok && i < args->asked->count; i++, among = &out->rows) {
        fl_selection found;
        ok = fl_probe_rows(rows, among, &args->asked->conditions[i], run->job, &found, err);
        fl_selection_free(&out->rows);
        out->rows = found;
    }
    return ok;
}

const ui_query_type ui_stats_query = {
    sizeof(ui_stats_result), run_stats,
    UI_ARGS(stats, UI_ARG(stats, measure), UI_INPUT(stats, tokenizer), UI_INPUT(stats, shown_rows)),
    .scans = true};
const ui_query_type ui_crosstab_query = {sizeof(ui_crosstab_result), run_crosstab,
                                         UI_ARGS(crosstab, UI_ARG(crosstab, down),
                                                 UI_ARG(crosstab, across),
                                                 UI_INPUT(crosstab, shown_rows)),
                                         .scans = true};
const ui_query_type ui_probe_query = {
    sizeof(ui_shown_rows), run_probe, ui_shown_rows_release,
    UI_ARGS(probe, UI_INPUT(probe, asked), UI_INPUT(probe, shown_rows)), .scans = true};
