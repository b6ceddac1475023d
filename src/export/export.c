#include "export/export.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/tables/budget.h"
#include "export/files.h"
#include "export/folder.h"
#include "export/ids.h"
#include "export/left_out_file.h"
#include "export/pieces.h"
#include "export/variant.h"
#include "pipeline/files.h"
#include "pipeline/inputs.h"
#include "pipeline/phases.h"
#include "pipeline/save.h"
#include "stage/split/assignments.h"

bool fl_export_is_folder(const fl_recipe *recipe)
{
    fl_output_config config = FL_CONFIG(recipe, output);
    if (!config.output || strcmp(config.output, "-") == 0 || config.assignments)
        return false;
    fl_error ignored;
    const fl_writer_type *writer = config.to ? fl_writer_named(config.to, &ignored) : NULL;
    return config.folder || fl_str_ends(fl_cstr(config.output), FL_STR("/")) ||
           (writer && writer->index_extension) || fl_recipe_varies(recipe) ||
           ((fl_recipe_has_phase(recipe, FL_SPLIT) ||
             (config.shard_size && !(writer && writer->side_extension))) &&
            !fl_writer_for_path(config.output));
}

void fl_recipe_forget_output(fl_recipe **recipe)
{
    const fl_option_group *output = &fl_output_stage.options;
    for (size_t i = 0; i < output->count; i++)
        if (&output->options[i] != FL_OPT(output, only))
            fl_recipe_unset(recipe, &output->options[i]);
}

static bool choose_format(fl_exporter *e, fl_error *err)
{
    const char *to = e->config.to, *file = e->is_folder || !e->path ? "" : e->path;
    e->compression = e->config.compress ? (fl_compression)(e->config.compress - FL_NO_COMPRESSION)
                     : to && fl_compression_of(to) ? fl_compression_of(to)
                                                   : fl_compression_of(file);
    const char *named = to ? fl_arena_format(&e->report->arena, ".%s", to) : file;
    const fl_writer_type *implied = fl_writer_for_path(named);
    if ((e->path && !fl_check_output_name(e->path, to != NULL, err)) ||
        (to && !fl_check_output_packing(named, err)))
        return false;
    if (!(e->writer = implied ? implied : fl_writer_named(to ? to : "jsonl", err)))
        return false;
    if (e->config.assignments && !to && strcmp(e->writer->name, "jsonl") != 0)
        fl_job_warn(e->job, "--assignments writes JSON Lines, though the file is named as %s",
                    e->writer->name);
    if (e->writer->index_extension && !e->is_folder)
        return fl_fail(err, FL_BAD_USAGE,
                       "%s is a file for each field; name their folder with --to %s -o DIR",
                       e->writer->name, e->writer->name);
    return !e->writer->is_binary ||
           ((e->path || !isatty(STDOUT_FILENO)) && e->compression == FL_PLAIN) ||
           fl_fail(err, FL_BAD_USAGE,
                   "%s is binary, and takes no .gz or .zst; name a plain file with -o",
                   e->writer->name);
}

static bool choose_pieces(fl_exporter *e, fl_error *err)
{
    const char *size = e->config.assignments ? NULL : e->config.shard_size;
    if (size && !fl_parse_size_flag("--shard-size", size, &e->piece_size, err))
        return false;
    return e->path || !(size || e->writer->side_extension) ||
           fl_fail(err, FL_BAD_USAGE, "%s makes several files; name them with -o",
                   size ? "--shard-size" : e->writer->name);
}

/* A plan writes it, so that no shard need read all the rows. */
static bool lists_left_out(const fl_exporter *e)
{
    return e->config.left_out && (e->options.rehearses || e->options.shard_count == 0);
}

static bool find_variants(fl_exporter *e, fl_variants *out, fl_error *err)
{
    if (!e->is_folder && fl_recipe_varies(fl_pipeline_recipe(e->pipeline)))
        return fl_fail(
            err, FL_BAD_USAGE,
            "several templates are written to a folder each; name their parent with -o DIR");
    return fl_pipeline_variants(e->pipeline, &e->report->arena, out, err);
}

/* The keys in a folder; else the lines of --assignments. */
static bool write_places(fl_exporter *e, fl_error *err)
{
    const fl_partition *partition = e->parts->partition;
    if (!partition)
        return fl_fail(err, FL_BAD_USAGE,
                       "--assignments needs sizes or folds, such as --test-size 0.2");
    fl_stream *rows = e->parts->streams.items[0];
    bool wanted[FL_MAX_SPLITS];
    for (size_t i = 0; i < partition->split_count; i++)
        wanted[i] = e->parts->all.items[i].wanted;
    uint64_t *numbers = e->is_folder ? NULL : fl_source_numbers(rows, e->job, err);
    fl_output *output =
        e->is_folder || numbers
            ? fl_export_open(e, FL_ASSIGNMENTS_FILE, e->is_folder ? FL_PLAIN : e->compression, err)
            : NULL;
    bool ok = output &&
              (numbers ? fl_assignments_write(partition, numbers, wanted, output, err)
                       : fl_keys_write(rows, partition, output, e->job, err)) &&
              fl_export_commit(
                  e, output,
                  (fl_export_file){FL_ASSIGNMENTS_FILE, .fold = -1, .rows = partition->rows}, err);
    fl_output_close(output);
    free(numbers);
    return ok;
}

/* `unpinned` still names the files whose text the pinned recipe holds. */
static bool claim_output(fl_exporter *e, fl_pipeline *unpinned, fl_error *err)
{
    /* A shell may have turned standard output to the end of the source. */
    const char *target = e->path || !fl_path_is_file("/dev/stdout") ? e->path : "/dev/stdout";
    if (lists_left_out(e) && !fl_left_out_claim(e, unpinned, err))
        return false;
    if (!e->is_folder && !e->config.assignments && (e->piece_size || e->writer->side_extension))
        return fl_pieces_begin(e, unpinned, err);
    if (target && !fl_pipeline_guard(unpinned, target, e->is_folder, err))
        return false;
    if (e->is_folder)
        return e->options.rehearses ||
               (e->staging = fl_folder_begin(e->path, e->options.force, err));
    return !e->path || e->options.force || !fl_path_is_file(e->path) ||
           fl_fail(err, FL_BAD_INPUT, "%s exists; add --force to replace it", e->path);
}

static bool write_all(fl_exporter *e, fl_variants variants, fl_error *err)
{
    bool all_splits = e->is_folder || e->config.only ||
                      fl_recipe_has_phase(fl_pipeline_recipe(e->pipeline), FL_SPLIT);
    if (!all_splits)
        fl_warn_of_other_splits(e->pipeline, ", or write all with -o DIR/");
    if (!(e->parts = fl_pipeline_parts(e->pipeline, all_splits, err)))
        return false;
    fl_warn_of_unended_ids(e);
    /* What concerns all the rows is the first shard's to write. */
    bool is_first = e->options.shard == 0,
         has_keys = e->is_folder && e->parts->partition && e->parts->partition->key_fields;
    /* In a folder, templates and the parts of a partition share a source, and a stage that learns
     * goes back to train. */
    e->reads_once = !e->options.keeps_source && !lists_left_out(e) &&
                    (!e->is_folder || (variants.count == 1 && !e->parts->partition &&
                                       !fl_recipe_learns(variants.items[0].recipe)));
    e->report->is_shard = e->options.shard_count > 0;
    bool ok = !is_first || e->options.rehearses || !(e->config.assignments || has_keys) ||
              write_places(e, err);
    for (size_t i = 0; ok && i < variants.count && !e->config.assignments; i++)
        ok = fl_export_variant(e, &variants.items[i], err);
    return ok &&
           (!is_first || (fl_export_account(e->parts, e->is_folder, e->job, e->report, err) &&
                          fl_find_shares(e->pipeline, e->is_folder ? FL_WITH_TOKENS : FL_AS_DRAWN,
                                         &e->report->arena, &e->report->mixture, err))) &&
           (!lists_left_out(e) || fl_left_out_write(e, variants, err));
}

/* Nothing appears before all is written. */
static bool publish(fl_exporter *e, fl_error *err)
{
    bool ok = true;
    if (e->stem)
        ok = fl_pieces_finish(e, err);
    else if (e->staging)
        ok = fl_folder_finish(e->staging, e->path, e->pipeline, e->schema, e->report, err);
    else if (e->held_rows)
        ok = fl_pipeline_unchanged(e->pipeline, err) && fl_staging_publish(e->held_rows, err);
    return ok && (!e->held_left_out || fl_staging_publish(e->held_left_out, err));
}

bool fl_export(fl_pipeline *pipeline, fl_export_options options, fl_export_report *report,
               fl_error *err)
{
    fl_recipe *pinned = fl_pipeline_pin(pipeline, err);
    if (!pinned)
        return false;
    fl_job *job = fl_pipeline_job(pipeline);
    fl_exporter e = {fl_pipeline_open(fl_pipeline_cache(pipeline), pinned, job, false),
                     job,
                     options,
                     FL_CONFIG(pinned, output),
                     .is_folder = fl_export_is_folder(pinned),
                     .report = report};
    e.path = e.config.output && strcmp(e.config.output, "-") != 0 ? e.config.output : NULL;
    fl_variants variants = {0};
    size_t chosen;
    bool ok = fl_pipeline_dataset(e.pipeline, &chosen, err) && choose_format(&e, err) &&
              choose_pieces(&e, err) && find_variants(&e, &variants, err) &&
              claim_output(&e, pipeline, err) && write_all(&e, variants, err) && publish(&e, err);
    if (ok)
        fl_warn_of_stale_indexes(&e);
    /* What was staged is gone. */
    if (!ok && (e.staging || e.held_rows))
        report->files.count = 0;
    for (size_t i = 0; i < variants.count; i++)
        fl_recipe_unref(variants.items[i].recipe);
    fl_staging_close(e.staging);
    fl_staging_close(e.held_rows);
    fl_staging_close(e.held_left_out);
    fl_pipeline_close(e.pipeline);
    fl_recipe_unref(pinned);
    return ok;
}
