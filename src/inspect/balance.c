/* Counts the rows, groups and labels in each part of a layout. */
#include <stdlib.h>

#include "pipeline/parts.h"
#include "stage/keys.h"

typedef struct {
    const fl_categories *labels, *groups;
    const uint32_t *tokens;
    uint8_t *shown; /* by label: its place among the common ones, plus 1 */
} measuring;

static fl_balance_line measure(const measuring *m, const char *name, int fold,
                               const fl_selection *rows)
{
    fl_balance_line line = {name, fold, .rows = rows->count};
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
        fl_str name = best < m->labels->values.count
                          ? fl_type_label(type, &m->labels->values.items[best])
                          : (fl_str){0};
        out->labels[out->label_count++] =
            name.ptr ? fl_arena_str(arena, name).ptr : fl_categories_label(m->labels, best, arena);
        m->shown[best] = (uint8_t)out->label_count;
    }
    free(counts);
}

bool fl_balance_of(const fl_request *request, const fl_layout *layout, const uint32_t *tokens,
                   fl_arena *arena, fl_balance *out, fl_error *err)
{
    fl_binding binding = fl_plan_binding(request, layout->streams.items[0], arena);
    const char *field = layout->partition.strata ? fl_recipe_get(request->recipe, "stratify")
                                                 : fl_guess_label_field(binding.in, arena);
    fl_categories *guessed = NULL;
    uint64_t rows;
    if (!fl_stream_count(binding.input, request->job, &rows, err) ||
        (field && !layout->partition.strata &&
         !(guessed = fl_read_categories(&binding, field, false, err))))
        return false;
    measuring m = {layout->partition.strata              ? layout->partition.strata
                   : guessed && guessed->distinct <= 100 ? guessed
                                                         : NULL,
                   layout->partition.groups, .tokens = tokens};
    *out = (fl_balance){0};
    if (m.labels)
        choose_labels(&m, fl_schema_at(binding.in, fl_cstr(field)), arena, out);
    fl_selection all = fl_selection_all(rows);
    FL_ARENA_PUSH(arena, out->lines, measure(&m, "all", -1, &all));
    bool ok = true;
    for (size_t i = 0; ok && i < layout->parts.count; i++) {
        const fl_layout_part *part = &layout->parts.items[i];
        fl_balance_line line = {
            .name = fl_arena_str(arena, fl_cstr(part->name)).ptr, .fold = -1, .is_own = true};
        if (part->fold >= 0)
            continue;
        if (part->stream == binding.input)
            line = measure(&m, line.name, -1, part->rows ? part->rows : &all);
        else
            ok = fl_stream_count(part->stream, request->job, &line.rows, err);
        FL_ARENA_PUSH(arena, out->lines, line);
        for (size_t fold = 0; i == 0 && fold < layout->partition.folds; fold++)
            FL_ARENA_PUSH(
                arena, out->lines,
                measure(&m, fl_arena_format(arena, "fold %zu", fold), (int)fold,
                        layout->parts.items[layout->partition.split_count + 2 * fold + 1].rows));
    }
    fl_selection_free(&all);
    fl_categories_unref(guessed);
    return ok;
}
