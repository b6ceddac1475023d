/* Writes the parts of an export, in as few passes over the rows as it can. */
#include <stdlib.h>

#include "export/exporter.h"
#include "pipeline/parts.h"
#include "stage/model/encode.h"
#include "stream/pass.h"
#include "tabular/encoder_file.h"
#include "value/serial_type.h"

/* Each fold has its own, and so has the whole of train. */
static bool write_encoder(fl_exporter *e, const fl_write_group *p, fl_error *err)
{
    const fl_table_encoder *encoder = fl_stage_encoder(fl_stream_stage(p->output));
    int fold = p->parts.items[0]->fold;
    if (!encoder || !fl_plan_learns(e->request.recipe) || e->request.shard > 0)
        return true;
    fl_buf text = {0};
    fl_encoder_write(encoder, &text);
    fl_str json = fl_arena_take(&e->report->arena, &text);
    e->report->encoder = fold < 0 || !e->report->encoder.ptr ? json : e->report->encoder;
    fl_export_file file = {fold < 0
                               ? "encoder.json"
                               : fl_arena_format(&e->report->arena, "fold-%d/encoder.json", fold),
                           .fold = fold};
    bool is_written = !e->is_folder;
    for (size_t i = 0; !is_written && i < e->report->files.count; i++)
        is_written = strcmp(e->report->files.items[i].path, file.path) == 0;
    fl_output *output = is_written ? NULL : fl_export_open(e, file.path, FL_PLAIN, err);
    bool ok = is_written || (output && fl_output_write(output, json, err) &&
                             fl_export_commit(e, output, file, err));
    fl_output_close(output);
    return ok;
}

static bool write_pass(fl_exporter *e, const char *template_folder, const fl_write_group *p,
                       fl_sink_format format, fl_error *err)
{
    size_t count = p->parts.count;
    fl_sink *sinks = fl_calloc(count, sizeof *sinks);
    fl_row_counts gathered = {0}, repeated = {0};
    fl_export_file *files = FL_ARENA_ARRAY(&e->report->arena, fl_export_file, count);

    format.first_position = p->first_position;
    format.is_cut = e->request.shard + 1 < e->request.shard_count;
    e->sinks = sinks;
    e->sink_files = files;
    bool ok = write_encoder(e, p, err);
    for (size_t i = 0; ok && i < count; i++) {
        files[i] = fl_export_file_of(e, template_folder, p->parts.items[i]);
        sinks[i] = (fl_sink){count > 1 ? p->parts.items[i]->rows : NULL,
                             fl_export_open(e, files[i].path, e->compression, err),
                             .counts = p->parts.items[i]->repeats ? &repeated : &gathered,
                             .seen = e->seen ? fl_inference_new() : NULL};
        ok = sinks[i].output != NULL;
    }
    ok = ok && fl_write_stream(p->output, sinks, count, &format, e->request.job, err);
    for (size_t i = 0; i < count; i++) {
        files[i].rows = sinks[i].written;
        ok = ok && fl_export_commit(e, sinks[i].output, files[i], err);
        fl_output_close(sinks[i].output);
        if (sinks[i].seen) {
            fl_inference_end_file(sinks[i].seen);
            fl_inference_merge(e->seen, sinks[i].seen);
        }
        fl_inference_free(sinks[i].seen);
    }
    ok = ok && fl_export_count(e, template_folder, p, &format, &gathered, err);
    fl_row_counts_free(&gathered);
    fl_row_counts_free(&repeated);
    free(sinks);
    return ok;
}

typedef FL_VEC(fl_write_group) group_list;

/* Parts of one stream share a pass if they keep its order and what follows them is the same. */
static group_list plan_passes(const fl_layout *layout, bool learns, bool is_sharded,
                              fl_arena *arena)
{
    group_list passes = {0};

    for (const fl_layout_part *part = layout->parts.items;
         part < layout->parts.items + layout->parts.count; part++) {
        const fl_layout_part *last =
            passes.count ? passes.items[passes.count - 1].parts.items[0] : NULL;
        if (!part->wanted)
            continue;
        if (is_sharded || !last || !last->rows || !part->rows || !last->rows->bits ||
            !part->rows->bits || (learns && last->fold != part->fold))
            FL_ARENA_PUSH(arena, passes, (fl_write_group){0});
        FL_ARENA_PUSH(arena, passes.items[passes.count - 1].parts, part);
    }
    return passes;
}

/* Narrows the pass to the shard's range. Its files still have the types of all the rows. */
static bool take_share(const fl_request *request, fl_write_group *p, fl_error *err)
{
    uint64_t count;
    if (!fl_stream_count(p->rows, request->job, &count, err))
        return false;
    fl_selection share = fl_selection_none(count * (request->shard + 1) / request->shard_count);
    p->first_position = count * request->shard / request->shard_count;
    for (uint64_t at = fl_plan_wants(request->recipe, "batch") ? 0 : p->first_position;
         at < share.total; at++)
        fl_selection_add(&share, at);
    fl_stream *all = p->rows;
    p->rows = fl_stream_select(all, &share, NULL);
    p->whole = p->output;
    p->output = fl_stream_rebase(p->whole, all, p->rows);
    fl_stream_unref(all);
    return true;
}

fl_selection fl_write_group_rows(const fl_write_group *p)
{
    fl_selection all = fl_selection_none(p->parts.items[0]->rows->total);
    for (size_t i = 0; i < p->parts.count; i++)
        fl_selection_unite(&all, p->parts.items[i]->rows);
    return all;
}

static bool start_pass(fl_exporter *e, fl_request *request, fl_write_group *p, fl_error *err)
{
    const fl_layout_part *first = p->parts.items[0];
    request->fold = first->fold;
    if (p->parts.count == 1) {
        p->rows = fl_part_stream(first);
    } else {
        fl_selection all = fl_write_group_rows(p);
        p->rows = fl_stream_select(first->stream, &all, NULL);
    }
    fl_stream *train = NULL;
    if (fl_plan_learns(request->recipe) &&
        !(train = fl_layout_train(request, &e->layout, first->fold, err)))
        return false;
    p->output = fl_plan_through(request, p->rows, train, err);
    fl_stream_unref(train);
    return p->output && (!request->shard_count || take_share(request, p, err));
}

static fl_stream **outputs_of(const group_list *passes, fl_arena *arena)
{
    fl_stream **outputs = FL_ARENA_ARRAY(arena, fl_stream *, passes->count);
    for (size_t i = 0; i < passes->count; i++)
        outputs[i] = passes->items[i].whole ? passes->items[i].whole : passes->items[i].output;
    return outputs;
}

/* The types of all the rows of every pass. NULL on failure. */
static const fl_schema *exact_schema(fl_exporter *e, const char *template_folder,
                                     const group_list *passes, fl_error *err)
{
    fl_arena *arena = &e->report->arena;
    fl_groundwork *groundwork = fl_workspace_groundwork(e->request.workspace);
    fl_loader found;
    if (fl_recall(groundwork, &found, "types %s", fl_cstr(template_folder).ptr)) {
        const fl_schema *schema = fl_type_load(&found, arena);
        return fl_check_recalled(&found, err) ? schema : NULL;
    }
    const fl_schema *schema =
        fl_exact_schema(outputs_of(passes, arena), passes->count, e->request.job, arena, err);
    fl_buf *note = schema ? fl_note(groundwork, "types %s", fl_cstr(template_folder).ptr) : NULL;
    if (note)
        fl_type_save(schema, note);
    return schema;
}

/* Unless `is_exact`, the options' schema covers only some of the rows that were written. */
static void declare_features(fl_exporter *e, const char *template_folder, fl_write_options options,
                             bool is_exact)
{
    fl_arena *arena = &e->report->arena;
    const fl_schema *seen = e->seen ? fl_inference_schema(e->seen, options.schema, arena) : NULL;
    options.schema = is_exact ? options.schema : seen;
    const fl_schema *features = e->writer->declare(&options, seen, arena);
    if (features->field_count > 0)
        FL_ARENA_PUSH(arena, e->report->features, (fl_export_features){template_folder, features});
}

/* JSON needs no types before it is written, so those of its card are gathered on the way. A shard
 * sees too few rows for that. */
static bool write_passes(fl_exporter *e, const fl_request *request, const char *template_folder,
                         const group_list *passes, fl_error *err)
{
    fl_arena *arena = &e->report->arena;
    fl_stream *first = passes->items[0].output;
    bool declares = e->is_folder && e->writer->declare,
         is_exact = e->writer->needs_schema ||
                    (declares && (request->shard_count > 0 ||
                                  fl_schema_is_known(outputs_of(passes, arena), passes->count)));
    const fl_schema *schema =
        is_exact ? exact_schema(e, template_folder, passes, err) : fl_stream_schema(first);
    fl_stage *gather = NULL;
    if (!schema || !fl_plan_stage(request, "batch", first, schema, NULL, &gather, err))
        return false;
    schema = fl_type_copy(gather ? gather->binding.out : schema, arena);
    e->schema = e->writer->store ? e->writer->store(schema, arena) : schema;
    fl_sibling_files siblings = fl_export_siblings(e);
    fl_write_options options = {
        e->schema,    fl_recipe_get(request->recipe, "for-spreadsheet"),
        request->job, fl_arena_zero(arena, e->schema->field_count, sizeof(atomic_uint)),
        &siblings,    e->is_folder};
    e->seen = declares && !e->writer->needs_schema ? fl_inference_new() : NULL;
    bool ok = !e->writer->check_schema || e->writer->check_schema(&options, err);
    for (size_t i = 0; ok && !request->rehearses && i < passes->count; i++)
        ok = write_pass(e, template_folder, &passes->items[i],
                        (fl_sink_format){e->writer, &options, gather,
                                         .is_last = !e->is_folder && !request->keeps_source,
                                         .samples = is_exact},
                        err);
    if (ok && e->writer->conclude)
        e->writer->conclude(&options);
    options.schema = schema;
    if (ok && declares)
        declare_features(e, template_folder, options, is_exact);
    fl_inference_free(e->seen);
    fl_stage_free(gather);
    return ok;
}

bool fl_export_variant(fl_exporter *e, const fl_variant *v, fl_error *err)
{
    fl_request request = e->request;
    request.recipe = v->recipe;
    group_list passes = plan_passes(&e->layout, fl_plan_learns(v->recipe), request.shard_count > 0,
                                    &e->report->arena);
    if (passes.count == 0)
        return true;
    if (!e->is_folder && (passes.count > 1 || passes.items[0].parts.count > 1))
        return fl_fail(err, FL_BAD_USAGE,
                       "this makes several splits; write them to a folder with -o DIR, or choose "
                       "one with --only");
    bool ok = true;
    e->tallied = fl_selection_none(e->layout.partition.rows);
    for (size_t i = 0; ok && i < passes.count; i++)
        ok = start_pass(e, &request, &passes.items[i], err);
    ok = ok && write_passes(e, &request, v->template_folder, &passes, err);
    fl_selection_free(&e->tallied);
    for (size_t i = 0; i < passes.count; i++) {
        fl_stream_unref(passes.items[i].rows);
        fl_stream_unref(passes.items[i].output);
        fl_stream_unref(passes.items[i].whole);
    }
    return ok;
}
