#include "pipeline/export.h"

#include <stdlib.h>
#include <unistd.h>

#include "io/file.h"
#include "pipeline/collect.h"
#include "pipeline/export_folder.h"
#include "pipeline/prompter.h"
#include "pipeline/sink.h"
#include "pipeline/stages/encode.h"
#include "tabular/encoder.h"
#include "tabular/encoder_file.h"
#include "value/packed_type.h"

typedef struct {
    const char *task; /* or NULL */
    fl_recipe *recipe;
} variant;

typedef struct {
    fl_request request; /* with the pinned recipe */
    const char *path;   /* NULL for standard output */
    bool is_folder, force;
    const fl_writer_type *writer;
    fl_compression compression;
    FL_VEC(variant) variants; /* one for each template */
    fl_layout layout;
    fl_staging *staging;
    const fl_schema *schema; /* of the rows as written */
    fl_export_report *report;
    const fl_sink *sinks; /* of the pass at hand */
    const fl_export_file *sink_files;
    fl_export_file sibling; /* that a writer has open */
} exporter;

/* Parts that are written in one pass. */
typedef struct {
    FL_VEC(const fl_layout_part *) parts;
    fl_stream *rows, *output; /* before and after the template and the tokenizer */
    bool is_tallied;          /* no earlier pass has the same rows */

    /* For a shard. */
    uint64_t first_position;
    fl_stream *whole; /* `output` for all the rows, or NULL */
} pass;

static bool has_several_templates(const fl_recipe *recipe)
{
    return fl_recipe_get(recipe, "all-templates") || fl_recipe_get_nth(recipe, "template", 1);
}

bool fl_export_is_folder(const fl_recipe *recipe)
{
    const char *path = fl_recipe_get(recipe, "output");
    if (!path || strcmp(path, "-") == 0 || fl_recipe_get(recipe, "assignments"))
        return false;
    return fl_recipe_get(recipe, "folder") || fl_str_ends(fl_cstr(path), FL_STR("/")) ||
           fl_str_is_nocase(fl_cstr(fl_recipe_get(recipe, "to")), "npy") ||
           has_several_templates(recipe) ||
           (fl_recipe_divides(recipe) && !fl_writer_for_path(path));
}

static bool choose_format(exporter *e, fl_error *err)
{
    const char *to = fl_recipe_get(e->request.recipe, "to"),
               *compress = fl_recipe_get(e->request.recipe, "compress"),
               *file = e->is_folder || !e->path ? "" : e->path;
    e->compression = compress
                         ? (fl_compression)fl_str_word_index("none gzip zstd", fl_cstr(compress))
                     : to && fl_compression_of(to) ? fl_compression_of(to)
                                                   : fl_compression_of(file);
    const fl_writer_type *implied =
        fl_writer_for_path(to ? fl_arena_format(&e->report->arena, ".%s", to) : file);
    if (!(e->writer = implied ? implied : fl_writer_named(to ? to : "jsonl", err)))
        return false;
    if (!to && !implied && fl_reader_for_path(file) &&
        fl_reader_for_path(file) != fl_reader_for_path(".jsonl"))
        return fl_fail(err, FL_BAD_USAGE,
                       "%s: that format can be read but not written; choose one with --to", file);
    if (e->writer->index_extension && !e->is_folder)
        return fl_fail(err, FL_BAD_USAGE,
                       "%s is a file for each field; name their folder with --to %s -o DIR",
                       e->writer->name, e->writer->name);
    return !e->writer->is_binary ||
           ((e->path || !isatty(STDOUT_FILENO)) && e->compression == FL_PLAIN) ||
           fl_fail(err, FL_BAD_USAGE,
                   "%s is binary and compressed already; name a file with -o, without .gz or .zst",
                   e->writer->name);
}

static bool add_variant(exporter *e, fl_prompt_file *file, const char *name, fl_error *err)
{
    size_t index;
    if (!fl_prompt_file_find(file, name, &index, err))
        return false;
    fl_buf task = {0};
    const char *dataset = fl_prompt_file_about(file, "dataset");
    fl_task_name(dataset && dataset[0] != '.' ? dataset : "dataset",
                 fl_prompt_file_about(file, "subset"), name, &task);
    variant made = {fl_arena_take(&e->report->arena, &task).ptr, fl_recipe_ref(e->request.recipe)};
    fl_recipe_unset(&made.recipe, "template");
    bool ok = fl_recipe_set(&made.recipe, "template", name, err);
    for (const variant *other = e->variants.items;
         ok && other < e->variants.items + e->variants.count; other++)
        ok = strcmp(other->task, made.task) != 0 ||
             fl_fail(err, FL_BAD_INPUT,
                     "the templates `%s` and `%s` would both be written to %s; rename one",
                     fl_recipe_get(other->recipe, "template"), name, made.task);
    FL_PUSH(e->variants, made);
    return ok;
}

static bool find_variants(exporter *e, fl_error *err)
{
    const fl_recipe *recipe = e->request.recipe;
    if (!has_several_templates(recipe)) {
        FL_PUSH(e->variants, (variant){NULL, fl_recipe_ref(recipe)});
        return true;
    }
    if (!e->is_folder)
        return fl_fail(
            err, FL_BAD_USAGE,
            "several templates are written to a folder each; name their parent with -o DIR");
    fl_prompt_file *file = fl_recipe_prompt_file(recipe, err);
    bool ok = file != NULL, all = fl_recipe_get(recipe, "all-templates");
    for (size_t i = 0; ok && (all ? i < fl_prompt_file_count(file)
                                  : fl_recipe_get_nth(recipe, "template", i) != NULL);
         i++)
        ok = add_variant(e, file,
                         all ? fl_prompt_file_get(file, i, "name")
                             : fl_recipe_get_nth(recipe, "template", i),
                         err);
    fl_prompt_file_free(file);
    return ok;
}

static fl_output *open_output(exporter *e, const char *inside, fl_compression compression,
                              fl_error *err)
{
    fl_arena *arena = &e->report->arena;
    if (!e->is_folder)
        return fl_output_open(
            e->path, (fl_output_options){.replace = e->force, .compression = compression}, err);
    return fl_output_open(fl_path_in(arena, fl_staging_path(e->staging), inside),
                          (fl_output_options){.digest = true,
                                              .compression = compression,
                                              .name = fl_path_in(arena, e->path, inside)},
                          err);
}

/* Lists the file, and makes it appear unless the source has changed. */
static bool commit_output(exporter *e, fl_output *output, fl_export_file file, fl_error *err)
{
    size_t split;
    fl_dataset *dataset = fl_plan_dataset(&e->request, &split, err);
    if (!dataset || !fl_job_check(e->request.job, err) ||
        (!e->is_folder && !fl_dataset_unchanged(dataset, err)) || !fl_output_commit(output, err))
        return false;
    file.path = e->is_folder ? file.path
                : e->path    ? fl_arena_str(&e->report->arena, fl_cstr(e->path)).ptr
                             : NULL;
    file.bytes = fl_output_size(output);
    if (e->is_folder)
        file.sha256 = fl_output_digest(output);
    FL_ARENA_PUSH(&e->report->arena, e->report->files, file);
    return true;
}

static fl_export_file file_of(exporter *e, const char *task, const fl_layout_part *part)
{
    static const char *const suffixes[] = {"", ".gz", ".zst"};
    fl_arena *arena = &e->report->arena;
    const fl_request *request = &e->request;
    char *name = fl_arena_format(
        arena, "%s%s.%s%s", part->name,
        request->shard_count ? fl_arena_format(arena, "-%05" PRIu64 "-of-%05" PRIu64,
                                               request->shard, request->shard_count)
                             : "",
        e->writer->index_extension ? e->writer->index_extension : e->writer->name,
        suffixes[e->compression]);
    /* A source's split may be named anything, and the card's paths are read as patterns. */
    for (char *c = name; *c; c++)
        *c = (char)(strchr("/*?[]\\", *c) || (*c == '.' && c == name) || (unsigned char)*c < ' '
                        ? '_'
                        : *c);
    const char *path =
        part->fold < 0 ? name : fl_arena_format(arena, "fold-%d/%s", part->fold, name);
    return (fl_export_file){task ? fl_path_in(arena, task, path) : path, task,
                            fl_arena_str(arena, fl_cstr(part->name)).ptr, .fold = part->fold};
}

static fl_output *open_sibling(void *context, const fl_output *beside, const char *suffix,
                               const char **name, fl_error *err)
{
    exporter *e = context;
    size_t i = 0;
    while (e->sinks[i].output != beside)
        i++;
    const char *path = e->sink_files[i].path;
    e->sibling = (fl_export_file){
        fl_arena_format(&e->report->arena, "%.*s%s",
                        (int)(strlen(path) - strlen(e->writer->index_extension)), path, suffix),
        .fold = e->sink_files[i].fold};
    *name = fl_path_name(e->sibling.path).ptr;
    return open_output(e, e->sibling.path, FL_PLAIN, err);
}

static bool commit_sibling(void *context, fl_output *output, uint64_t rows, fl_error *err)
{
    exporter *e = context;
    e->sibling.rows = rows;
    return commit_output(e, output, e->sibling, err);
}

/* Each fold has its own, and so has the whole of train. */
static bool write_encoder(exporter *e, const pass *p, fl_error *err)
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
    fl_output *output = is_written ? NULL : open_output(e, file.path, FL_PLAIN, err);
    bool ok = is_written ||
              (output && fl_output_write(output, json, err) && commit_output(e, output, file, err));
    fl_output_close(output);
    return ok;
}

static bool write_pass(exporter *e, const char *task, const pass *p, fl_sink_format format,
                       fl_error *err)
{
    size_t count = p->parts.count;
    fl_sink *sinks = fl_calloc(count, sizeof *sinks);
    fl_tally tally = {0};
    fl_export_file *files = FL_ARENA_ARRAY(&e->report->arena, fl_export_file, count);
    format.tally = &tally;
    format.first_position = p->first_position;
    format.is_cut = e->request.shard + 1 < e->request.shard_count;
    e->sinks = sinks;
    e->sink_files = files;
    bool ok = write_encoder(e, p, err);
    for (size_t i = 0; ok && i < count; i++) {
        files[i] = file_of(e, task, p->parts.items[i]);
        sinks[i] = (fl_sink){count > 1 ? p->parts.items[i]->rows : NULL,
                             open_output(e, files[i].path, e->compression, err), 0};
        ok = sinks[i].output != NULL;
    }
    ok = ok && fl_write_stream(p->output, sinks, count, &format, e->request.job, err);
    for (size_t i = 0; i < count; i++) {
        files[i].rows = sinks[i].written;
        ok = ok && commit_output(e, sinks[i].output, files[i], err);
        fl_output_close(sinks[i].output);
    }
    fl_tally before = {0};
    fl_stream_tally(p->output, p->rows, &before);
    fl_tally_merge(&before, &tally);
    for (size_t i = 0; task && i < before.lines.count; i++)
        before.lines.items[i].reason =
            fl_arena_format(&before.arena, "%s: %s", task, before.lines.items[i].reason);
    /* With a gather stage, the last shard has seen every row. */
    if (p->is_tallied && !(format.gather && format.is_cut))
        fl_tally_merge(&e->report->tally, &before);
    fl_tally_free(&before);
    fl_tally_free(&tally);
    free(sinks);
    return ok;
}

typedef FL_VEC(pass) pass_list;

/* Parts of one stream share a pass if they keep its order and what follows them is the same. */
static pass_list plan_passes(const fl_layout *layout, bool learns, bool is_sharded, fl_arena *arena)
{
    pass_list passes = {0};
    bool has_train = false;
    for (const fl_layout_part *part = layout->parts.items;
         part < layout->parts.items + layout->parts.count; part++) {
        const fl_layout_part *last =
            passes.count ? passes.items[passes.count - 1].parts.items[0] : NULL;
        if (!part->wanted)
            continue;
        if (is_sharded || !last || !last->rows || !part->rows || !last->rows->bits ||
            !part->rows->bits || (learns && last->fold != part->fold))
            FL_ARENA_PUSH(arena, passes, (pass){.is_tallied = part->fold < 0 || !has_train});
        has_train |= part == layout->parts.items || part->fold >= 0;
        FL_ARENA_PUSH(arena, passes.items[passes.count - 1].parts, part);
    }
    return passes;
}

/* Narrows the pass to the shard's range. */
static bool take_share(const fl_request *request, pass *p, fl_error *err)
{
    uint64_t count;
    if (!fl_stream_count(p->rows, request->job, &count, err))
        return false;
    fl_selection share = fl_selection_none(count);
    p->first_position = count * request->shard / request->shard_count;
    for (uint64_t at = fl_plan_wants(request->recipe, "batch") ? 0 : p->first_position;
         at < count * (request->shard + 1) / request->shard_count; at++)
        fl_selection_add(&share, at);
    fl_stream *all = p->rows;
    p->rows = fl_stream_select(all, &share, NULL);
    fl_stream_unref(all);
    return true;
}

static bool start_pass(exporter *e, fl_request *request, pass *p, fl_error *err)
{
    const fl_layout_part *first = p->parts.items[0];
    request->fold = first->fold;
    if (p->parts.count == 1) {
        p->rows = fl_part_stream(first);
    } else {
        fl_selection all = fl_selection_none(first->rows->total);
        for (size_t i = 0; i < p->parts.count; i++)
            fl_selection_unite(&all, p->parts.items[i]->rows);
        p->rows = fl_stream_select(first->stream, &all, NULL);
    }
    fl_stream *train = NULL;
    if (fl_plan_learns(request->recipe) &&
        !(train = fl_layout_train(request, &e->layout, first->fold, err)))
        return false;
    /* Every shard's files have the types of all the rows. */
    bool ok =
        !request->shard_count ||
        ((!e->writer->needs_schema || (p->whole = fl_plan_through(request, p->rows, train, err))) &&
         take_share(request, p, err));
    p->output = ok ? fl_plan_through(request, p->rows, train, err) : NULL;
    fl_stream_unref(train);
    return p->output != NULL;
}

/* The types of all the rows of every pass. NULL on failure. */
static const fl_schema *exact_schema(exporter *e, const char *task, const pass_list *passes,
                                     fl_error *err)
{
    fl_arena *arena = &e->report->arena;
    fl_groundwork *groundwork = fl_workspace_groundwork(e->request.workspace);
    fl_unpacker found;
    if (fl_recall(groundwork, &found, "schema %s", fl_cstr(task).ptr)) {
        const fl_schema *schema = fl_type_unpack(&found, arena);
        return fl_check_recalled(&found, err) ? schema : NULL;
    }
    fl_stream **outputs = FL_ARENA_ARRAY(arena, fl_stream *, passes->count);
    for (size_t i = 0; i < passes->count; i++)
        outputs[i] = passes->items[i].whole ? passes->items[i].whole : passes->items[i].output;
    const fl_schema *schema = fl_exact_schema(outputs, passes->count, e->request.job, arena, err);
    fl_buf *note = schema ? fl_note(groundwork, "schema %s", fl_cstr(task).ptr) : NULL;
    if (note)
        fl_type_pack(schema, note);
    return schema;
}

static bool write_passes(exporter *e, const fl_request *request, const char *task,
                         const pass_list *passes, fl_error *err)
{
    fl_arena *arena = &e->report->arena;
    fl_stream *first = passes->items[0].output;
    const fl_schema *schema =
        e->writer->needs_schema ? exact_schema(e, task, passes, err) : fl_stream_schema(first);
    fl_stage *gather = NULL;
    if (!schema || !fl_plan_stage(request, "batch", first, schema, NULL, &gather, err))
        return false;
    e->schema = fl_type_copy(gather ? gather->binding.out : schema, arena);
    fl_write_options options = {e->schema, fl_recipe_get(request->recipe, "for-spreadsheet"),
                                request->job,
                                fl_arena_zero(arena, e->schema->field_count, sizeof(atomic_uint)),
                                &(fl_sibling_files){e, open_sibling, commit_sibling}};
    bool ok = !e->writer->review || e->writer->review(&options, err);
    for (size_t i = 0; ok && !request->rehearses && i < passes->count; i++)
        ok = write_pass(e, task, &passes->items[i],
                        (fl_sink_format){e->writer, &options, gather,
                                         .is_last = !e->is_folder && !request->keeps_source},
                        err);
    if (ok && e->writer->conclude)
        e->writer->conclude(&options);
    fl_stage_free(gather);
    return ok;
}

static bool write_variant(exporter *e, const variant *v, fl_error *err)
{
    fl_request request = e->request;
    request.recipe = v->recipe;
    pass_list passes = plan_passes(&e->layout, fl_plan_learns(v->recipe), request.shard_count > 0,
                                   &e->report->arena);
    if (!e->is_folder && (passes.count != 1 || passes.items[0].parts.count != 1))
        return fl_fail(err, FL_BAD_USAGE,
                       "this makes several splits; write them to a folder with -o DIR, or choose "
                       "one with --only");
    bool ok = true;
    for (size_t i = 0; ok && i < passes.count; i++)
        ok = start_pass(e, &request, &passes.items[i], err);
    ok = ok && write_passes(e, &request, v->task, &passes, err);
    for (size_t i = 0; i < passes.count; i++) {
        fl_stream_unref(passes.items[i].rows);
        fl_stream_unref(passes.items[i].output);
        fl_stream_unref(passes.items[i].whole);
    }
    return ok;
}

/* The keys in a folder; else the lines of --assignments. */
static bool write_places(exporter *e, fl_error *err)
{
    const fl_partition *partition = &e->layout.partition;
    if (!e->layout.is_divided)
        return fl_fail(err, FL_BAD_USAGE,
                       "--assignments needs sizes or folds, such as --test-size 0.2");
    bool wanted[FL_MAX_SPLITS];
    for (size_t i = 0; i < partition->split_count; i++)
        wanted[i] = e->layout.parts.items[i].wanted;
    uint64_t *numbers =
        e->is_folder ? NULL : fl_source_numbers(e->layout.streams.items[0], e->request.job, err);
    fl_output *output =
        e->is_folder || numbers
            ? open_output(e, FL_ASSIGNMENTS_FILE, e->is_folder ? FL_PLAIN : e->compression, err)
            : NULL;
    bool ok = output &&
              (numbers ? fl_assignments_write(partition, numbers, wanted, output, err)
                       : fl_keys_write(partition, output, err)) &&
              commit_output(
                  e, output,
                  (fl_export_file){FL_ASSIGNMENTS_FILE, .fold = -1, .rows = partition->rows}, err);
    fl_output_close(output);
    free(numbers);
    return ok;
}

static bool count_unwritten(const fl_request *request, const fl_layout *layout, uint64_t *count,
                            fl_error *err)
{
    fl_selection written = fl_selection_none(layout->partition.rows);
    uint64_t rows;
    bool ok = true;
    *count = 0;
    for (const fl_layout_part *part = layout->parts.items;
         ok && part < layout->parts.items + layout->parts.count; part++) {
        if (part->rows && part->wanted)
            fl_selection_unite(&written, part->rows);
        else if (!part->rows && !part->wanted &&
                 (ok = fl_stream_count(part->stream, request->job, &rows, err)))
            *count += rows;
    }
    *count += written.total - written.count - fl_tally_left_out(&layout->partition.tally);
    fl_selection_free(&written);
    return ok;
}

bool fl_export_account(const fl_request *request, const fl_layout *layout, bool reads_all,
                       fl_export_report *report, fl_error *err)
{
    fl_tally tally = {0};
    uint64_t unwritten = 0;
    bool ok = !reads_all || count_unwritten(request, layout, &unwritten, err);
    for (size_t i = 0; ok && i < layout->streams.count; i++) {
        fl_stream *stream = layout->streams.items[i];
        ok = !reads_all || fl_stream_account(stream, request->job, err);
        fl_stream_tally(stream, NULL, &tally);
        report->source_rows += fl_source_state(fl_stream_source(stream)).rows;
    }
    fl_tally_merge(&tally, &layout->partition.tally);
    fl_tally_rows(&tally, FL_LEFT_OUT, "they are in splits that were not chosen", unwritten);
    fl_tally_merge(&tally, &report->tally);
    fl_tally_free(&report->tally);
    report->tally = tally;
    report->has_growth = fl_recipe_get(request->recipe, "keep");
    report->growth = layout->partition.growth;
    return ok;
}

static bool run(exporter *e, fl_error *err)
{
    const fl_recipe *recipe = e->request.recipe;
    size_t split;
    fl_dataset *dataset = fl_plan_dataset(&e->request, &split, err);
    if (!dataset || !choose_format(e, err) || !find_variants(e, err) ||
        (e->path && !fl_plan_guard(&e->request, e->path, err)))
        return false;
    bool writes = !e->request.rehearses;
    if (writes && e->is_folder && !(e->staging = fl_folder_begin(e->path, e->force, err)))
        return false;
    if (!e->is_folder && e->path && !e->force && fl_path_is_file(e->path))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; add --force to replace it", e->path);
    bool all_splits = e->is_folder || fl_recipe_get(recipe, "only") || fl_recipe_divides(recipe);
    if (!all_splits)
        fl_warn_of_other_splits(&e->request, dataset, split, ", or write all with -o DIR/");
    if (!fl_layout_make(&e->request, all_splits, &e->layout, err))
        return false;
    /* What concerns all the rows is the first shard's to write. */
    bool is_first = e->request.shard == 0;
    bool ok =
        !is_first || !writes ||
        !(fl_recipe_get(recipe, "assignments") || (e->is_folder && e->layout.partition.keys)) ||
        write_places(e, err);
    for (size_t i = 0; ok && i < e->variants.count && !fl_recipe_get(recipe, "assignments"); i++)
        ok = write_variant(e, &e->variants.items[i], err);
    ok = ok &&
         (!is_first || fl_export_account(&e->request, &e->layout, e->is_folder, e->report, err));
    return ok && (!e->staging ||
                  fl_folder_finish(e->staging, e->path, &e->request, e->schema, e->report, err));
}

static bool try_export(const fl_request *request, bool force, fl_export_report *report,
                       fl_error *err)
{
    fl_recipe *pinned = fl_recipe_ref(request->recipe);
    const char *path = fl_recipe_get(request->recipe, "output");
    exporter e = {*request, path && strcmp(path, "-") != 0 ? path : NULL,
                  fl_export_is_folder(pinned), force, .report = report};
    bool ok = fl_plan_pin(&pinned, request->workspace, request->job, err);
    e.request.recipe = pinned;
    e.request.provisional = false;
    ok = ok && run(&e, err);
    for (size_t i = 0; i < e.variants.count; i++)
        fl_recipe_unref(e.variants.items[i].recipe);
    free(e.variants.items);
    fl_layout_free(&e.layout);
    fl_staging_close(e.staging);
    fl_recipe_unref(pinned);
    return ok;
}

bool fl_export(const fl_request *request, bool force, fl_export_report *report, fl_error *err)
{
    while (!try_export(request, force, report, err)) {
        fl_export_report_free(report);
        if (!fl_plan_retry(request, err))
            return false;
    }
    return true;
}

void fl_export_report_free(fl_export_report *report)
{
    fl_tally_free(&report->tally);
    fl_arena_free(&report->arena);
    *report = (fl_export_report){0};
}
