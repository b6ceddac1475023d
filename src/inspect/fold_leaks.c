/* A held-out row leaks if it is like a row of another fold. Two folds' numbers differ in some bit,
 * so a search each way for each bit tries every such pair: 20 searches for 1,000 folds. */
#include "inspect/fold_leaks.h"

#include <stdlib.h>

#include "stage/keys.h"
#include "stage/split/split_config.h"

typedef struct {
    const fl_partition *partition;
    fl_text_index *index;
    /* In time a fold trains on earlier folds alone, so the index has train in their order, and this
     * gives each row's position in the stream. Otherwise it is NULL, and rows are positions. */
    uint64_t *positions;
    double similarity;
    fl_job *job;
    fl_match *best; /* by position */
} search;

static uint32_t position_of(const search *s, uint64_t row)
{
    return (uint32_t)(s->positions ? s->positions[row] : row);
}

/* The rows that only train, and then those that each fold holds out. */
static fl_text_index *index_by_fold(search *s, fl_stream *stream, fl_findings *findings,
                                    fl_error *err)
{
    const fl_partition *partition = s->partition;
    uint64_t count = 0;
    s->positions = fl_calloc(partition->rows, sizeof *s->positions);
    for (size_t run = 0; run <= partition->folds; run++) {
        fl_selection rows =
            fl_partition_rows(partition, fl_fold_part(partition, run ? run - 1 : 0, run > 0));
        for (uint64_t state = 0, position; fl_selection_next(&rows, &state, &position);)
            s->positions[count++] = position;
        fl_selection_free(&rows);
    }
    fl_selection order = fl_selection_ordered(
        partition->rows, memcpy(fl_calloc(count, sizeof count), s->positions, count * sizeof count),
        count);
    fl_stream *ordered = fl_stream_select(stream, &order, NULL);
    fl_text_index *index = fl_text_index_new();
    bool ok = fl_add_texts(ordered, findings->field, index, s->job, err);
    fl_stream_unref(ordered);
    if (!ok)
        fl_text_index_unref(index);
    return ok ? index : NULL;
}

/* Of equally like rows the first is kept, whichever search finds it. */
static void keep_better(fl_match *best, fl_match found)
{
    if (found.likeness > best->likeness ||
        (found.likeness == best->likeness && found.row < best->row))
        *best = found;
}

/* Holds the folds whose numbers have `value` at `bit` against the rest of train. */
static bool search_half(search *s, uint32_t bit, uint32_t value, fl_error *err)
{
    const fl_assignment *places = &s->partition->places;
    fl_selection half = fl_selection_none(fl_text_index_rows(s->index)),
                 rest = fl_selection_none(half.total);
    for (uint64_t row = 0; row < half.total; row++) {
        fl_place fold = places->folds[position_of(s, row)];
        if (places->splits[position_of(s, row)] == FL_TRAIN)
            fl_selection_add(fold != FL_NOWHERE && (fold & bit) == value ? &half : &rest, row);
    }
    fl_match *matches =
        fl_find_matches(s->index, &half, &rest, s->positions, s->similarity, s->job, err);
    bool ok = matches != NULL;
    for (uint64_t state = 0, row; ok && fl_selection_next(&half, &state, &row);)
        if (matches[row].likeness != FL_UNLIKE)
            keep_better(&s->best[position_of(s, row)],
                        (fl_match){position_of(s, matches[row].row), matches[row].likeness});
    free(matches);
    fl_selection_free(&half);
    fl_selection_free(&rest);
    return ok;
}

static void add_findings(const search *s, fl_stream *stream, fl_findings *findings)
{
    for (size_t fold = 0; fold < s->partition->folds; fold++) {
        fl_side validation = {fl_arena_format(&findings->arena, "fold-%zu/validation", fold),
                              stream, .total = s->partition->rows,
                              fl_partition_rows(s->partition,
                                                fl_fold_part(s->partition, fold, true))},
                train = {fl_arena_format(&findings->arena, "fold-%zu/train", fold),
                         .stream = stream};
        fl_findings_add_matches(findings, &validation, &train, s->best);
        fl_selection_free(&validation.rows);
    }
}

bool fl_check_folds(fl_pipeline *pipeline, const fl_parts *parts, fl_findings *findings,
                    fl_error *err)
{
    search s = {parts->partition, .job = fl_pipeline_job(pipeline)};
    if (!s.partition || s.partition->folds == 0)
        return true;
    fl_stream *rows = parts->streams.items[0];
    s.index = s.partition->is_in_time ? index_by_fold(&s, rows, findings, err)
                                      : fl_read_texts(rows, findings->field, s.job, err);
    s.best = fl_calloc(s.partition->rows, sizeof *s.best);
    bool ok =
        s.index && fl_parse_similarity(FL_CONFIG(fl_pipeline_recipe(pipeline), split).similarity,
                                       &s.similarity, err);
    for (uint32_t bit = 1; ok && bit < s.partition->folds; bit *= 2)
        ok = search_half(&s, bit, 0, err) && search_half(&s, bit, bit, err);
    if (ok)
        add_findings(&s, rows, findings);
    fl_text_index_unref(s.index);
    free(s.positions);
    free(s.best);
    return ok;
}
