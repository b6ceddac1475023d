#include "export/export.h"

#include <stdlib.h>
#include <unistd.h>

#include "export/exporter.h"
#include "export/folder.h"
#include "formats/writer.h"
#include "io/file.h"
#include "stage/model/prompt_renderer.h"
#include "stream/pass.h"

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

static bool choose_format(fl_exporter *e, fl_error *err)
{
    const char *to = fl_recipe_get(e->request.recipe, "to"),
               *compress = fl_recipe_get(e->request.recipe, "compress"),
               *file = e->is_folder || !e->path ? "" : e->path;
    e->compression = compress
                         ? (fl_compression)fl_str_word_index("none gzip zstd", fl_cstr(compress))
                     : to && fl_compression_of(to) ? fl_compression_of(to)
                                                   : fl_compression_of(file);
    const char *named = to ? fl_arena_format(&e->report->arena, ".%s", to) : file;
    const fl_writer_type *implied = fl_writer_for_path(named);
    if ((e->path && !fl_check_output_name(e->path, to != NULL, err)) ||
        (to && !fl_check_output_packing(named, err)))
        return false;
    if (!(e->writer = implied ? implied : fl_writer_named(to ? to : "jsonl", err)))
        return false;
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

static bool add_variant(fl_exporter *e, fl_prompt_file *file, const char *name, fl_error *err)
{
    size_t index;
    if (!fl_prompt_file_find(file, name, &index, err))
        return false;
    fl_buf template_folder = {0};
    const char *dataset = fl_prompt_file_about(file, "dataset");
    fl_task_name(dataset && dataset[0] != '.' ? dataset : "dataset",
                 fl_prompt_file_about(file, "subset"), name, &template_folder);
    fl_variant made = {fl_arena_take(&e->report->arena, &template_folder).ptr,
                       fl_recipe_ref(e->request.recipe)};
    fl_recipe_unset(&made.recipe, "template");
    bool ok = fl_recipe_set(&made.recipe, "template", name, err);
    for (const fl_variant *other = e->variants.items;
         ok && other < e->variants.items + e->variants.count; other++)
        ok = strcmp(other->template_folder, made.template_folder) != 0 ||
             fl_fail(err, FL_BAD_INPUT,
                     "the templates `%s` and `%s` would both be written to %s; rename one",
                     fl_recipe_get(other->recipe, "template"), name, made.template_folder);
    FL_PUSH(e->variants, made);
    return ok;
}

static bool find_variants(fl_exporter *e, fl_error *err)
{
    const fl_recipe *recipe = e->request.recipe;
    if (!has_several_templates(recipe)) {
        FL_PUSH(e->variants, (fl_variant){NULL, fl_recipe_ref(recipe)});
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

/* The keys in a folder; else the lines of --assignments. */
static bool write_places(fl_exporter *e, fl_error *err)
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
            ? fl_export_open(e, FL_ASSIGNMENTS_FILE, e->is_folder ? FL_PLAIN : e->compression, err)
            : NULL;
    bool ok = output &&
              (numbers ? fl_assignments_write(partition, numbers, wanted, output, err)
                       : fl_keys_write(partition, output, err)) &&
              fl_export_commit(
                  e, output,
                  (fl_export_file){FL_ASSIGNMENTS_FILE, .fold = -1, .rows = partition->rows}, err);
    fl_output_close(output);
    free(numbers);
    return ok;
}

static bool run(fl_exporter *e, fl_error *err)
{
    const fl_recipe *recipe = e->request.recipe;
    size_t split;
    fl_dataset *dataset = fl_plan_dataset(&e->request, &split, err);
    /* A shell may have turned standard output to the end of the source. */
    const char *target = e->path || !fl_path_is_file("/dev/stdout") ? e->path : "/dev/stdout";
    if (!dataset || !choose_format(e, err) || !find_variants(e, err) ||
        (target && !fl_plan_guard(&e->request, target, err)))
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
    e->report->is_shard = e->request.shard_count > 0;
    bool ok =
        !is_first || !writes ||
        !(fl_recipe_get(recipe, "assignments") || (e->is_folder && e->layout.partition.keys)) ||
        write_places(e, err);
    for (size_t i = 0; ok && i < e->variants.count && !fl_recipe_get(recipe, "assignments"); i++)
        ok = fl_export_variant(e, &e->variants.items[i], err);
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
    fl_exporter e = {*request, path && strcmp(path, "-") != 0 ? path : NULL,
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

const fl_schema *fl_export_features_of(const fl_export_report *report, const char *template_folder)
{
    for (size_t i = 0; i < report->features.count; i++)
        if (fl_str_eq(fl_cstr(report->features.items[i].template_folder), fl_cstr(template_folder)))
            return report->features.items[i].features;
    return NULL;
}

void fl_export_report_free(fl_export_report *report)
{
    fl_row_counts_free(&report->counts);
    fl_arena_free(&report->arena);
    *report = (fl_export_report){0};
}
