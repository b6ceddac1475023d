#include "inspect/stats.h"

#include <stdlib.h>

#include "value/compare.h"

typedef struct {
    fl_statistics_options options;
    fl_statistics *whole;
    const fl_stats_listener *listener;
    const fl_schema *schema;
    bool is_guess, is_wrong; /* about `schema` */
    bool is_last;
    const fl_probe *probe;
    const fl_selection *read; /* the positions of the rows that the pass reads, ascending */
    uint64_t next;            /* in those */
    fl_selection *found;
} stats_pass;

typedef struct {
    fl_statistics *statistics;
    fl_buf matches; /* a byte a row */
} partial;

static void *open_partial(void *context)
{
    partial *own = FL_NEW(partial);
    own->statistics = fl_statistics_new(&((stats_pass *)context)->options);
    return own;
}

static void close_partial(void *context, void *local)
{
    (void)context;
    partial *own = local;
    fl_statistics_free(own->statistics);
    fl_buf_free(&own->matches);
    free(own);
}

static bool observe(void *context, void *local, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)context;
    return fl_statistics_observe(((partial *)local)->statistics, row, arena, err);
}

static bool merge(void *context, void *local, bool *enough, fl_error *err)
{
    (void)err;
    stats_pass *s = context;
    fl_statistics_merge(s->whole, ((partial *)local)->statistics);
    *enough = s->is_wrong = s->is_guess && !fl_statistics_fit(s->whole, s->schema);
    if (s->listener)
        s->listener->tell(s->listener->context, s->whole, s->schema);
    return true;
}

static bool stats(stats_pass *s, fl_stream *rows, fl_job *job, fl_arena *arena, fl_summaries *out,
                  fl_error *err)
{
    s->schema = fl_stream_schema(rows);
    s->options.field_count = FL_MAX(s->schema->field_count, 1);
    s->whole = fl_statistics_new(&s->options);
    bool ok = fl_pass_run(rows,
                          &(fl_pass){"counting values",
                                     {.or_written = FL_AS_CELLS},
                                     s,
                                     s->is_last,
                                     .open = open_partial,
                                     observe,
                                     merge,
                                     close_partial},
                          job, err);
    *out = fl_statistics_summarize(s->whole, s->schema, arena);
    fl_statistics_free(s->whole);
    return ok;
}

bool fl_compute_stats(fl_stream *rows, fl_statistics_options options,
                      const fl_stats_listener *listener, fl_job *job, fl_arena *arena,
                      fl_summaries *out, fl_error *err)
{
    return stats(&(stats_pass){options, .listener = listener}, rows, job, arena, out, err);
}

bool fl_compute_last_stats(fl_stream *rows, fl_statistics_options options, fl_job *job,
                           fl_arena *arena, fl_summaries *out, fl_error *err)
{
    return stats(&(stats_pass){options, .is_last = true}, rows, job, arena, out, err);
}

bool fl_stats_at_once(fl_pipeline *pipeline, fl_statistics_options options, fl_arena *arena,
                      fl_summaries *out)
{
    const fl_recipe *recipe = fl_pipeline_recipe(pipeline);
    if (fl_recipe_step(recipe, 0) || fl_shared_of(recipe).is_task ||
        fl_shared_of(recipe).mixed.count > 0)
        return false;
    fl_job *job = fl_pipeline_job(pipeline);
    fl_pipeline *provisional = fl_pipeline_open(fl_pipeline_cache(pipeline), recipe, job, true);
    stats_pass s = {options, .is_guess = true};
    fl_error ignored;
    fl_stream *rows = fl_pipeline_steps(provisional, 0, &ignored);
    bool ok = rows && fl_source_can_be_confirmed(fl_stream_source(rows)) &&
              stats(&s, rows, job, arena, out, &ignored) && !s.is_wrong;
    if (ok)
        fl_source_confirm(fl_stream_source(rows), job);
    fl_pipeline_close(provisional);
    return ok;
}

static bool is_match(const fl_probe *probe, partial *own, const fl_value *value)
{
    if (!value || value->kind == FL_NULL)
        return probe->kind == FL_IS_NULL;
    if (probe->kind == FL_IS_VALUE && probe->value.is_cut)
        return value->kind == probe->value.value.kind &&
               fl_str_starts(fl_value_str(value), fl_value_str(&probe->value.value));
    if (probe->kind <= FL_IS_VALUE)
        return probe->kind == FL_IS_VALUE && fl_value_compare(value, &probe->value.value) == 0;
    uint64_t length = value->len;
    fl_error ignored; /* the statistics have measured the same text */
    if (probe->kind == FL_IS_IN_BAR
            ? !fl_is_number(value)
            : value->kind != FL_LIST &&
                  (value->kind != FL_TEXT || !fl_measure_text(own->statistics, fl_value_str(value),
                                                              probe->measure, &length, &ignored)))
        return false;
    double number = probe->kind == FL_IS_IN_BAR ? fl_value_real(value) : (double)length;
    return number >= probe->least && number <= probe->most;
}

/* `path` is what follows `value`, and any item may stand for "[]". */
static bool has_match(const fl_probe *probe, partial *own, const fl_value *value, fl_str path)
{
    size_t list = fl_str_find(path, FL_STR("[]"), 0);
    if (path.len == 0 || list == FL_NONE)
        return is_match(probe, own, path.len ? fl_value_at(value, path) : value);
    const fl_value *items = list ? fl_value_at(value, (fl_str){path.ptr, list}) : value;
    path = fl_str_from(path, list + 2);
    for (size_t i = 0; items && items->kind == FL_LIST && i < items->len; i++)
        if (has_match(probe, own, &items->items[i],
                      fl_str_from(path, fl_str_starts(path, FL_STR(".")))))
            return true;
    return false;
}

static bool test_row(void *context, void *local, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)arena, (void)err;
    const fl_probe *probe = ((stats_pass *)context)->probe;
    fl_buf_char(&((partial *)local)->matches,
                (char)has_match(probe, local, &row->value, fl_cstr(probe->path)));
    return true;
}

static bool take_matches(void *context, void *local, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    stats_pass *s = context;
    fl_buf *matches = &((partial *)local)->matches;
    uint64_t position;
    for (size_t i = 0; i < matches->len && fl_selection_next(s->read, &s->next, &position); i++)
        if (matches->data[i])
            fl_selection_add(s->found, position);
    matches->len = 0;
    return true;
}

static void put_in_order(fl_selection *found, const fl_selection *model)
{
    uint64_t *order = fl_calloc(model->count, sizeof *order), count = 0;
    for (uint64_t state = 0, row; fl_selection_next(model, &state, &row);)
        if (fl_selection_has(found, row))
            order[count++] = row;
    fl_selection_free(found);
    *found = fl_selection_ordered(model->total, order, count);
}

bool fl_probe_rows(fl_stream *rows, const fl_selection *among, const fl_probe *probe, fl_job *job,
                   fl_selection *out, fl_error *err)
{
    uint64_t total = among ? among->total : 0;
    fl_stream *read = among ? fl_stream_among(rows, among, job, err) : fl_stream_ref(rows);
    bool ok = read && (among || fl_stream_count(rows, job, &total, err));
    fl_selection positions = among ? fl_selection_none(total) : fl_selection_all(total);
    if (among)
        fl_selection_unite(&positions, among);
    *out = fl_selection_none(total);
    stats_pass s = {{.tokenizer = probe->tokenizer}, .probe = probe, &positions, .found = out};
    ok = ok && fl_pass_run(read,
                           &(fl_pass){"finding rows", FL_ALL_FIELDS, &s, .open = open_partial,
                                      test_row, take_matches, close_partial},
                           job, err);
    if (among && among->order)
        put_in_order(out, among);
    fl_selection_free(&positions);
    fl_stream_unref(read);
    return ok;
}
