#include "inspect/balance.h"

#include <stdlib.h>

#include "stage/fields.h"
#include "stage/keys.h"
#include "value/compare.h"
#include "value/roles.h"

typedef struct {
    const fl_categories *labels, *groups;
    const uint32_t *tokens;
    uint8_t *shown; /* by label: its place among the common ones, plus 1 */
    const fl_value *values[FL_BALANCE_LABELS]; /* of those; NULL where it was not kept */
} measuring;

static fl_balance_line measure(const measuring *m, const char *name, int fold,
                               const fl_selection *rows)
{
    fl_balance_line line = {name, fold, .rows = rows->count, .has_labels = m->labels};
    fl_selection groups = fl_selection_none(m->groups ? m->groups->distinct : 0);
    for (uint64_t state = 0, row; fl_selection_next(rows, &state, &row);) {
        if (m->groups)
            fl_selection_add(&groups, m->groups->ids.items[row]);
        if (m->labels && m->shown[m->labels->ids.items[row]])
            line.labels[m->shown[m->labels->ids.items[row]] - 1]++;
        line.tokens += m->tokens ? m->tokens[row] : 0;
    }
    line.groups = groups.count;
    fl_selection_free(&groups);
    return line;
}

static void choose_labels(measuring *m, const fl_type *type, fl_arena *arena, fl_balance *out)
{
    uint32_t *counts = fl_categories_counts(m->labels);
    m->shown = fl_arena_zero(arena, m->labels->distinct, 1);
    while (out->label_count < FL_MIN(FL_BALANCE_LABELS, m->labels->distinct)) {
        uint32_t best = 0;
        for (uint32_t id = 1; id < m->labels->distinct; id++)
            best = m->shown[best] || (!m->shown[id] && counts[id] > counts[best]) ? id : best;
        const fl_value *value = m->values[out->label_count] =
            best < m->labels->values.count ? &m->labels->values.items[best] : NULL;
        fl_str name = value ? fl_type_label(type, value) : (fl_str){0};
        out->labels[out->label_count++] =
            name.ptr ? fl_arena_str(arena, name).ptr : fl_categories_label(m->labels, best, arena);
        m->shown[best] = (uint8_t)out->label_count;
    }
    free(counts);
}

/* `part` is FL_NONE for all of the first stream. */
static fl_balance_line measure_part(const measuring *m, const fl_partition *partition, size_t part,
                                    uint64_t total, const char *name, int fold)
{
    fl_selection rows =
        part == FL_NONE ? fl_selection_all(total) : fl_partition_rows(partition, part);
    fl_balance_line line = measure(m, name, fold, &rows);
    fl_selection_free(&rows);
    return line;
}

/* It has labels if it has their field, and any of their values. */
static bool measure_own(const measuring *m, const fl_balance *balance, fl_stream *stream,
                        fl_job *job, fl_arena *arena, fl_balance_line *line, fl_error *err)
{
    fl_field_list fields;
    fl_projection reads;
    fl_error absent;
    if (!fl_stream_count(stream, job, &line->rows, err))
        return false;
    if (!balance->field || !fl_require_fields(fl_stream_schema(stream), balance->field, arena,
                                              &fields, &reads, &absent))
        return true;
    fl_categories *own = fl_read_categories(stream, balance->field, false, job, err);
    if (!own)
        return false;
    uint32_t *counts = fl_categories_counts(own);
    for (size_t id = 0; id < own->values.count; id++) {
        for (size_t i = 0; i < balance->label_count; i++) {
            if (m->values[i] && fl_value_compare(m->values[i], &own->values.items[id]) == 0) {
                line->labels[i] = counts[id];
                line->has_labels = true;
            }
        }
    }
    free(counts);
    fl_categories_unref(own);
    return true;
}

static bool add_lines(const measuring *m, const fl_parts *parts, uint64_t rows, fl_job *job,
                      fl_arena *arena, fl_balance *out, fl_error *err)
{
    const fl_partition *partition = parts->partition;
    FL_ARENA_PUSH(arena, out->lines, measure_part(m, partition, FL_NONE, rows, "all", -1));
    for (size_t i = 0; i < parts->all.count; i++) {
        const fl_part *part = &parts->all.items[i];
        if (part->fold >= 0)
            continue;
        fl_balance_line line = {
            .name = fl_arena_str(arena, fl_cstr(part->name)).ptr, .fold = -1, .is_own = true};
        if (part->stream == parts->streams.items[0])
            line =
                measure_part(m, partition, partition ? part->index : FL_NONE, rows, line.name, -1);
        else if (!measure_own(m, out, part->stream, job, arena, &line, err))
            return false;
        FL_ARENA_PUSH(arena, out->lines, line);
        for (size_t fold = 0; i == 0 && partition && fold < partition->folds; fold++)
            FL_ARENA_PUSH(arena, out->lines,
                          measure_part(m, partition, fl_fold_part(partition, fold, true), rows,
                                       fl_arena_format(arena, "fold %zu", fold), (int)fold));
    }
    return true;
}

bool fl_balance_of(const fl_parts *parts, const uint32_t *tokens, fl_job *job, fl_arena *arena,
                   fl_balance *out, fl_error *err)
{
    fl_stream *stream = parts->streams.items[0];
    const fl_schema *schema = fl_stream_schema(stream);
    const fl_partition *partition = parts->partition;
    measuring m = {partition ? partition->strata : NULL, partition ? partition->groups : NULL,
                   .tokens = tokens};
    const char *field =
        partition && m.labels ? partition->strata_fields : fl_guess_label_field(schema, arena);
    fl_categories *guessed = NULL;
    uint64_t rows;
    if (!fl_stream_count(stream, job, &rows, err) ||
        (field && !m.labels && !(guessed = fl_read_categories(stream, field, false, job, err))))
        return false;
    if (guessed && guessed->distinct <= 100)
        m.labels = guessed;
    *out = (fl_balance){.field = m.labels ? fl_arena_str(arena, fl_cstr(field)).ptr : NULL};
    if (m.labels)
        choose_labels(&m, fl_schema_at(schema, fl_cstr(field)), arena, out);
    bool ok = add_lines(&m, parts, rows, job, arena, out, err);
    fl_categories_unref(guessed);
    return ok;
}

bool fl_balance_line_rows(const fl_parts *parts, const char *name, int fold, fl_selection *out,
                          fl_error *err)
{
    const fl_partition *partition = parts->partition;
    size_t part = FL_NONE;
    for (size_t i = 0; partition && i < partition->split_count; i++)
        part = strcmp(partition->names[i], name) == 0 ? i : part;
    if (partition && fold >= 0 && (uint32_t)fold < partition->folds)
        part = fl_fold_part(partition, (size_t)fold, true);
    if (part == FL_NONE)
        return fl_fail(err, FL_BAD_INPUT, "there is no `%s` any longer", name);
    fl_selection rows = fl_partition_rows(partition, part);
    *out = fl_selection_none(rows.total);
    fl_selection_unite(out, &rows);
    fl_selection_free(&rows);
    return true;
}
