#include "export/variant.h"

#include <stdlib.h>

#include "export/files.h"
#include "export/ids.h"
#include "export/row_counts.h"
#include "pipeline/phases.h"
#include "stream/exact_schema.h"
#include "value/roles.h"

/* The most parts that are written in one pass. Each holds a file open, and a chunk's rows on every
 * thread. */
#define MOST_OPEN_FILES 32

typedef struct {
    fl_exporter *e;
    fl_pipeline *pipeline;
    const char *folder; /* of its template, or NULL */
    bool learns, gathers, has_budget, is_sharded;

    bool declares;          /* in a card */
    fl_operator *typed;     /* holds `exact` */
    const fl_schema *exact; /* of the rows before the batches; NULL if nothing needs it */
    const fl_schema *written;
    fl_sibling_files siblings;
    fl_write_options options;
    fl_inference *seen;        /* the rows as written, if the card needs them; else NULL */
    fl_selection counted;      /* the divided rows of the groups so far */
    fl_row_counts over_budget; /* of the group at hand */
} writing;

static bool adds_rows(const fl_write_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (!group->parts[i]->repeats)
            return true;
    return false;
}

/* JSON needs no types before it is written, so those of its card are gathered on the way. A shard
 * sees too few rows for that. */
static bool infer_schema(writing *w, fl_stream *const *outputs, size_t count, fl_error *err)
{
    if (!w->e->writer->needs_schema &&
        !(w->declares && (w->is_sharded || fl_schema_is_stated(outputs, count, w->e->job))))
        return true;
    fl_result *exact = fl_exact_schema(outputs, count, w->e->job, err);
    if (!exact)
        return false;
    fl_arena *arena = &w->typed->arena;
    w->exact = fl_type_copy(
        fl_schema_with_roles(fl_schema_in(exact), fl_stream_schema(outputs[0]), arena), arena);
    fl_result_unref(exact);
    return true;
}

/* A budget or a shard takes a run of one part, and a task draws its shots part by part. */
static bool keeps_parts_apart(const writing *w)
{
    return w->has_budget || w->is_sharded ||
           fl_recipe_follows_order(fl_pipeline_recipe(w->pipeline));
}

/* Every file has the types of all the parts' rows. */
static bool find_schema(writing *w, fl_error *err)
{
    fl_arena arena = {0};
    fl_write_groups groups =
        fl_group_parts(w->e->parts, w->learns, keeps_parts_apart(w) ? 1 : SIZE_MAX, &arena);
    FL_VEC(fl_stream *) outputs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < groups.count; i++)
        if (adds_rows(&groups.items[i]) &&
            (ok = fl_write_group_open(&groups.items[i], w->pipeline, false, NULL, err)))
            FL_ARENA_PUSH(&arena, outputs, groups.items[i].output);
    ok = ok && (outputs.count == 0 || infer_schema(w, outputs.items, outputs.count, err));
    for (size_t i = 0; i < groups.count; i++)
        fl_write_group_close(&groups.items[i]);
    fl_arena_free(&arena);
    return ok;
}

static bool add_batches(const writing *w, fl_write_group *group, fl_error *err)
{
    fl_stream *rows = w->exact ? fl_stream_retype(group->output, w->exact, w->typed)
                               : fl_stream_ref(group->output);
    fl_stream_unref(group->output);
    group->output =
        fl_pipeline_apply(w->pipeline, rows, group->parts[0]->fold, FL_BATCH, FL_BATCH, err);
    fl_stream_unref(rows);
    return group->output;
}

static bool start_writing(writing *w, const fl_schema *schema, fl_error *err)
{
    fl_exporter *e = w->e;
    fl_arena *arena = &e->report->arena;
    w->written = fl_type_copy(schema, arena);
    e->schema = e->writer->store ? e->writer->store(w->written, arena) : w->written;
    w->siblings = fl_export_siblings(e);
    w->options = (fl_write_options){
        e->schema,    e->config.for_spreadsheet,
        e->job,       fl_arena_zero(arena, e->schema->field_count, sizeof(atomic_uint)),
        &w->siblings, .has_card = e->is_folder};
    w->seen = w->declares && !e->writer->needs_schema ? fl_inference_new() : NULL;
    return (!e->writer->check_schema || e->writer->check_schema(&w->options, err)) &&
           fl_find_id_width(e, &w->options.id_width, err);
}

/* Each fold has its own, and so has the whole of train. */
static bool write_fitted(const writing *w, const fl_write_group *group, fl_error *err)
{
    fl_exporter *e = w->e;
    const fl_fitted *fitted = fl_stream_fitted(group->output);
    int fold = group->parts[0]->fold;
    if (!fitted || !w->learns || e->options.shard > 0)
        return true;
    if (fold < 0 || !e->report->fitted.ptr)
        e->report->fitted = fl_arena_str(&e->report->arena, fitted->text);
    fl_export_file file = {
        fold < 0 ? fitted->name
                 : fl_arena_format(&e->report->arena, "fold-%d/%s", fold, fitted->name),
        .fold = fold};
    bool is_written = !e->is_folder;
    for (size_t i = e->report->files.count; !is_written && i-- > 0;)
        is_written = strcmp(e->report->files.items[i].path, file.path) == 0;
    fl_output *output = is_written ? NULL : fl_export_open(e, file.path, FL_PLAIN, err);
    bool ok = is_written || (output && fl_output_write(output, fitted->text, err) &&
                             fl_export_commit(e, output, file, err));
    fl_output_close(output);
    return ok;
}

typedef struct {
    const writing *w;
    const fl_write_group *group;
    uint64_t pieces[MOST_OPEN_FILES]; /* that each part has had */
} open_files;

static bool open_file(open_files *open, size_t sink, fl_error *err)
{
    fl_exporter *e = open->w->e;
    e->sink_files[sink] =
        fl_export_file_of(e, open->w->folder, open->group->parts[sink], open->pieces[sink]++);
    return (e->sinks[sink].output =
                fl_export_open(e, e->sink_files[sink].path, e->compression, err));
}

/* Commits it if all is well so far, and returns whether it still is. */
static bool close_file(fl_exporter *e, size_t sink, bool ok, fl_error *err)
{
    e->sink_files[sink].rows = e->sinks[sink].written;
    ok = ok && fl_export_commit(e, e->sinks[sink].output, e->sink_files[sink], err);
    fl_output_close(e->sinks[sink].output);
    e->sinks[sink].output = NULL;
    return ok;
}

static bool next_piece(void *context, size_t sink, fl_error *err)
{
    open_files *open = context;
    return close_file(open->w->e, sink, true, err) && open_file(open, sink, err);
}

static bool write_files(const writing *w, const fl_write_group *group, const fl_sink_format *format,
                        fl_error *err)
{
    fl_exporter *e = w->e;
    size_t count = group->count;
    fl_sink *sinks = fl_calloc(count, sizeof *sinks);
    fl_export_file *files = fl_calloc(count, sizeof *files);
    e->sinks = sinks;
    e->sink_files = files;
    open_files open = {w, .group = group};
    fl_sink_format cutting = *format;
    cutting.piece_size = e->piece_size;
    cutting.next_piece = next_piece;
    cutting.context = &open;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const fl_part *part = group->parts[i];
        sinks[i] = (fl_sink){count > 1 ? fl_partition_rows(part->partition, part->index)
                                       : (fl_selection){0},
                             .seen = w->seen ? fl_inference_new() : NULL};
        ok = open_file(&open, i, err);
    }
    ok = ok && fl_write_stream(group->output, sinks, count, &cutting, e->job, err);
    for (size_t i = 0; i < count; i++) {
        ok = close_file(e, i, ok, err);
        if (sinks[i].seen) {
            fl_inference_end_file(sinks[i].seen);
            fl_inference_merge(w->seen, sinks[i].seen);
        }
        fl_inference_free(sinks[i].seen);
        fl_selection_free(&sinks[i].rows);
    }
    free(files);
    free(sinks);
    return ok;
}

static bool count_rows(writing *w, const fl_write_group *group, uint64_t first, fl_error *err)
{
    fl_row_counts counts = {0};
    bool ok = fl_count_written(group, first, &w->counted, w->e->job, &counts, err);
    fl_row_counts_merge(&counts, &w->over_budget);
    fl_row_counts_clear(&w->over_budget);
    for (size_t i = 0; w->folder && i < counts.lines.count; i++)
        counts.lines.items[i].reason =
            fl_arena_format(&counts.arena, "%s: %s", w->folder, counts.lines.items[i].reason);
    fl_row_counts_merge(&w->e->report->counts, &counts);
    fl_row_counts_free(&counts);
    return ok;
}

/* Puts the group's operators on just these positions of its rows. */
static bool narrow(fl_write_group *group, uint64_t first, uint64_t end, fl_error *err)
{
    fl_selection share = fl_selection_none(end);
    for (uint64_t at = first; at < end; at++)
        fl_selection_add(&share, at);
    fl_write_group whole = *group;
    group->rows = fl_stream_select(whole.rows, &share, NULL);
    group->output = fl_stream_rebase(whole.output, whole.rows, group->rows, err);
    fl_write_group_close(&whole);
    return group->output;
}

/* A shard writes a run of each part's rows. After a gather it writes the groups that those rows
 * complete, for which the plan has counted where the groups fall. The plan's counts of what was
 * left out then cover every row, and the last shard reports them. */
static bool write_share(writing *w, fl_write_group *group, fl_sink_format format, fl_error *err)
{
    fl_export_options options = w->e->options;
    uint64_t count;
    if (!fl_stream_count(group->rows, w->e->job, &count, err))
        return false;
    if (options.rehearses)
        return !w->gathers || fl_stream_count(group->output, w->e->job, &count, err);
    uint64_t first = count * options.shard / options.shard_count,
             end = count * (options.shard + 1) / options.shard_count;
    if (!w->gathers)
        return narrow(group, first, end, err) && write_files(w, group, &format, err) &&
               count_rows(w, group, first, err);
    bool is_last = options.shard + 1 == options.shard_count;
    format.range = (fl_sink_range){group->rows, first, is_last ? UINT64_MAX : end};
    return write_files(w, group, &format, err) && (!is_last || count_rows(w, group, 0, err));
}

static bool write_group(writing *w, fl_write_group *group, fl_error *err)
{
    fl_exporter *e = w->e;
    bool counts_whole =
        adds_rows(group) && (!w->is_sharded || e->options.shard + 1 == e->options.shard_count);
    if (!fl_write_group_open(group, w->pipeline, w->is_sharded && w->gathers,
                             counts_whole ? &w->over_budget : NULL, err) ||
        !add_batches(w, group, err) ||
        (!w->written && !start_writing(w, fl_stream_schema(group->output), err)) ||
        (!e->options.rehearses && !write_fitted(w, group, err)))
        return false;
    fl_sink_format format = {e->writer, &w->options, e->reads_once,
                             .samples = w->exact && !w->gathers};
    return w->is_sharded ? write_share(w, group, format, err)
                         : write_files(w, group, &format, err) && count_rows(w, group, 0, err);
}

/* Without an exact schema, the written one covers only some of the rows. */
static void declare_features(const writing *w)
{
    fl_arena *arena = &w->e->report->arena;
    const fl_schema *seen = w->seen ? fl_inference_schema(w->seen, w->written, arena) : NULL;
    fl_write_options options = w->options;
    options.schema = w->exact ? w->written : seen;
    const fl_schema *features = w->e->writer->declare(&options, seen, arena);
    if (features->field_count > 0)
        FL_ARENA_PUSH(arena, w->e->report->features, (fl_export_features){w->folder, features});
}

static bool write_groups(writing *w, fl_write_groups groups, fl_error *err)
{
    const fl_exporter *e = w->e;
    if (!e->is_folder && (groups.count > 1 || groups.items[0].count > 1))
        return fl_fail(err, FL_BAD_USAGE,
                       "this makes several splits; write them to a folder with -o DIR, or choose "
                       "one with --only");
    bool ok = !(e->writer->needs_schema || w->declares) || find_schema(w, err);
    for (size_t i = 0; ok && i < groups.count; i++) {
        ok = write_group(w, &groups.items[i], err);
        fl_write_group_close(&groups.items[i]);
    }
    if (ok && e->writer->conclude)
        e->writer->conclude(&w->options);
    if (ok && w->declares)
        declare_features(w);
    return ok;
}

bool fl_export_variant(fl_exporter *e, const fl_variant *variant, fl_error *err)
{
    const fl_partition *partition = e->parts->partition;
    fl_recipe *recipe = fl_recipe_for_writer(e, variant->recipe);
    writing w = {e,
                 fl_pipeline_open_beside(e->pipeline, recipe),
                 variant->folder,
                 fl_recipe_learns(variant->recipe),
                 fl_recipe_has_phase(variant->recipe, FL_BATCH),
                 fl_recipe_has_phase(variant->recipe, FL_LIMIT),
                 e->options.shard_count > 0,
                 e->is_folder && e->writer->declare,
                 fl_operator_new("output"),
                 .counted = fl_selection_none(partition ? partition->rows : 0)};
    /* A batch holds rows of one part. */
    fl_write_groups groups =
        fl_group_parts(e->parts, w.learns, w.gathers || keeps_parts_apart(&w) ? 1 : MOST_OPEN_FILES,
                       &e->report->arena);
    bool ok = groups.count == 0 || write_groups(&w, groups, err);
    fl_inference_free(w.seen);
    fl_selection_free(&w.counted);
    fl_row_counts_free(&w.over_budget);
    fl_operator_unref(w.typed);
    fl_pipeline_close(w.pipeline);
    fl_recipe_unref(recipe);
    return ok;
}
