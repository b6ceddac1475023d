#include "export/manifest.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/document_items.h"
#include "export/mixture.h"
#include "formats/features.h"
#include "io/file.h"
#include "io/remote/remote.h"
#include "pipeline/catalog.h"

static void describe_remote(cJSON *input, const char *file)
{
    char *path = fl_remote_lasting_path(file), *version = fl_remote_version(file);
    fl_stamp stamp;
    fl_error unlisted;
    cJSON_AddStringToObject(input, "path", path);
    if (fl_path_stamp(file, &stamp, &unlisted))
        fl_document_add_count(input, "bytes", stamp.size);
    cJSON_AddItemToObject(input, "version",
                          version ? cJSON_CreateString(version) : cJSON_CreateNull());
    free(version);
    free(path);
}

/* Hashing a whole input would cost as much as the export, so its ends stand for it. */
static void add_input(cJSON *inputs, const char *file, const char *folder)
{
    enum { END_SIZE = 65536 };
    cJSON *input = fl_append_object(inputs);
    if (fl_is_url(file)) {
        describe_remote(input, file);
        return;
    }
    char *relative = strcmp(file, "-") == 0 ? fl_strdup(file) : fl_path_relative(file, folder);
    cJSON_AddStringToObject(input, "path", relative);
    free(relative);
    int descriptor = fl_path_is_file(file) ? open(file, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return;
    char *ends = fl_malloc(2 * END_SIZE);
    off_t size = lseek(descriptor, 0, SEEK_END);
    ssize_t head = pread(descriptor, ends, END_SIZE, 0),
            tail = head == END_SIZE ? pread(descriptor, ends + END_SIZE, END_SIZE,
                                            FL_MAX(size - END_SIZE, END_SIZE))
                                    : 0;
    fl_document_add_count(input, "bytes", (uint64_t)size);
    cJSON_AddStringToObject(
        input, "ends_sha256",
        fl_sha256_of((fl_str){ends, (size_t)(FL_MAX(head, 0) + FL_MAX(tail, 0))}).hex);
    free(ends);
    close(descriptor);
}

cJSON *fl_describe_inputs(const fl_read_files *files, const char *folder)
{
    cJSON *inputs = cJSON_CreateArray();
    for (const fl_read_file *file = files->items; file < files->items + files->count; file++)
        if (fl_is_described(file))
            add_input(inputs, file->path, folder);
    return inputs;
}

/* Steps as they ran, and then the rest by reason, since shards meet those in another order. */
static int compare_lines(const void *first, const void *second)
{
    const fl_row_count *a = *(const fl_row_count *const *)first,
                       *b = *(const fl_row_count *const *)second;
    if (fl_row_count_is_of_step(a) != fl_row_count_is_of_step(b))
        return fl_row_count_is_of_step(a) ? -1 : 1;
    return fl_row_count_is_of_step(a) ? (a > b) - (a < b) : strcmp(a->reason, b->reason);
}

static void add_counts(cJSON *manifest, const fl_row_counts *counts)
{
    cJSON *lists[] = {cJSON_AddArrayToObject(manifest, "left_out"),
                      cJSON_AddArrayToObject(manifest, "noted")};
    const fl_row_count **lines = fl_calloc(counts->lines.count, sizeof(fl_row_count *));
    for (size_t k = 0; k < counts->lines.count; k++)
        lines[k] = &counts->lines.items[k];
    qsort(lines, counts->lines.count, sizeof(fl_row_count *), compare_lines);
    for (size_t k = 0; k < counts->lines.count; k++) {
        const fl_row_count *line = lines[k];
        cJSON *entry = fl_append_object(lists[line->outcome]);
        cJSON_AddStringToObject(entry, "reason", line->reason);
        fl_document_add_count(entry, "rows", line->count);
        if (line->tokens > 0)
            fl_document_add_count(entry, "tokens", line->tokens);
        cJSON *examples = cJSON_AddArrayToObject(entry, "first_rows");
        for (size_t i = 0; i < line->example_count; i++)
            cJSON_AddItemToArray(examples, cJSON_CreateNumber((double)line->examples[i]));
    }
    free(lines);
    if (counts->problems.count > 0)
        cJSON_AddItemToObject(manifest, "bad_rows",
                              cJSON_CreateStringArray((const char *const *)counts->problems.items,
                                                      (int)counts->problems.count));
}

cJSON *fl_describe_labels(const fl_schema *schema)
{
    cJSON *fields = NULL;
    for (size_t i = 0; i < schema->field_count; i++) {
        const fl_type *type = fl_type_element(schema->fields[i].type);
        if (!type->labels)
            continue;
        fields = fields ? fields : cJSON_CreateObject();
        char *text = fl_str_dup(schema->fields[i].name);
        cJSON *names = cJSON_AddArrayToObject(fields, text);
        free(text);
        for (size_t k = 0; k < type->label_count; k++) {
            cJSON_AddItemToArray(names, cJSON_CreateString(text = fl_str_dup(type->labels[k])));
            free(text);
        }
    }
    return fields;
}

static void add_features(cJSON *folders, const fl_export_report *report)
{
    for (size_t i = 0; i < report->features.count; i++) {
        fl_buf json = {0};
        fl_features_write(report->features.items[i].features, &json);
        cJSON_AddStringToObject(folders, fl_cstr(report->features.items[i].template_folder).ptr,
                                fl_buf_cstr(&json));
        fl_buf_free(&json);
    }
}

static bool add_patch(cJSON *manifest, fl_pipeline *pipeline, const char *folder, fl_error *err)
{
    const char *path = FL_CONFIG(fl_pipeline_recipe(pipeline), patch).patch;
    fl_result *read = path ? fl_read_patch(path, fl_pipeline_cache(pipeline), err) : NULL;
    if (!read)
        return !path;
    const fl_patch *patch = read->value;
    cJSON *entry = cJSON_AddObjectToObject(manifest, "patch");
    char *relative = fl_path_relative(path, folder);
    cJSON_AddStringToObject(entry, "path", relative);
    fl_document_add_count(entry, "edits", patch->lines.count);
    cJSON_AddStringToObject(entry, "sha256", patch->sha256.hex);
    free(relative);
    fl_result_unref(read);
    return true;
}

bool fl_manifest_write(fl_pipeline *pipeline, const char *folder, const cJSON *labels,
                       const fl_export_report *report, fl_buf *out, fl_error *err)
{
    fl_arena arena = {0};
    fl_read_files read = {0};
    bool ok = fl_pipeline_files(pipeline, &arena, &read, err);
    cJSON *manifest = cJSON_CreateObject();
    cJSON_AddNumberToObject(manifest, "version", fl_recipe_version(fl_pipeline_recipe(pipeline)));
    cJSON_AddStringToObject(manifest, "fieldlens", PACKAGE_VERSION);
    cJSON_AddItemToObject(manifest, "inputs", fl_describe_inputs(&read, folder));
    fl_arena_free(&arena);
    ok = ok && add_patch(manifest, pipeline, folder, err);
    fl_document_add_count(manifest, "source_rows", report->source_rows);
    fl_mixture_to_manifest(&report->mixture, report->is_shard, manifest);
    cJSON *files = cJSON_AddArrayToObject(manifest, "files");
    for (const fl_export_file *file = report->files.items;
         file < report->files.items + report->files.count; file++) {
        cJSON *entry = fl_append_object(files);
        cJSON_AddStringToObject(entry, "path", file->path);
        if (file->template_folder)
            cJSON_AddStringToObject(entry, "template", file->template_folder);
        if (file->split)
            cJSON_AddStringToObject(entry, "split", file->split);
        if (file->fold >= 0)
            cJSON_AddNumberToObject(entry, "fold", file->fold);
        fl_document_add_count(entry, "rows", file->rows);
        fl_document_add_count(entry, "bytes", file->bytes);
        cJSON_AddStringToObject(entry, "sha256", file->sha256.hex);
    }
    add_counts(manifest, &report->counts);
    if (report->has_growth) {
        cJSON *growth = cJSON_AddObjectToObject(manifest, "keep");
        fl_document_add_count(growth, "new_rows", report->growth.added);
        fl_document_add_count(growth, "removed_rows", report->growth.removed);
        fl_document_add_count(growth, "moved_rows", report->growth.moved);
    }
    if (labels)
        cJSON_AddItemToObject(manifest, "class_labels", cJSON_Duplicate(labels, true));
    if (report->is_shard)
        add_features(cJSON_AddObjectToObject(manifest, "features"), report);
    fl_document_write(manifest, out);
    cJSON_Delete(manifest);
    return ok;
}

static const char *text_in(const cJSON *object, const char *key, fl_arena *arena)
{
    return fl_document_text(object, key)
               ? fl_arena_str(arena, fl_cstr(fl_document_text(object, key))).ptr
               : NULL;
}

static void read_counts(const cJSON *manifest, fl_row_counts *counts)
{
    const cJSON *entry, *row;
    for (fl_outcome outcome = FL_LEFT_OUT; outcome <= FL_NOTED; outcome++) {
        cJSON_ArrayForEach(entry,
                           fl_document_get(manifest, outcome == FL_NOTED ? "noted" : "left_out"))
        {
            fl_row_count line = {outcome, fl_cstr(fl_document_text(entry, "reason")).ptr,
                                 fl_count_in(entry, "rows"),
                                 .tokens = fl_count_in(entry, "tokens")};
            cJSON_ArrayForEach(row, fl_document_get(entry, "first_rows")) if (line.example_count <
                                                                              FL_EXAMPLE_ROWS)
                line.examples[line.example_count++] = fl_count_in(row, NULL);
            fl_count_line(counts, &line);
        }
    }
    cJSON_ArrayForEach(entry, fl_document_get(manifest, "bad_rows"))
        fl_count_problem(counts, fl_cstr(entry->valuestring).ptr);
}

/* Every shard has the same. */
static void read_features(const cJSON *folders, fl_export_report *report)
{
    fl_arena *arena = &report->arena;
    const cJSON *template_folder;
    cJSON_ArrayForEach(template_folder, (report->features.count ? NULL : folders)) FL_ARENA_PUSH(
        arena, report->features,
        (fl_export_features){fl_arena_str(arena, fl_cstr(template_folder->string)).ptr,
                             fl_features_parse(fl_cstr(template_folder->valuestring), arena)});
}

bool fl_manifest_read(const char *folder, fl_export_report *report, cJSON **labels, fl_error *err)
{
    fl_arena *arena = &report->arena;
    cJSON *manifest = fl_document_load_own(fl_path_in(arena, folder, FL_MANIFEST_FILE), err);
    const cJSON *entry, *growth = fl_document_get(manifest, "keep");
    if (!manifest)
        return false;
    cJSON_ArrayForEach(entry, fl_document_get(manifest, "files"))
    {
        fl_export_file file = {fl_cstr(text_in(entry, "path", arena)).ptr,
                               text_in(entry, "template", arena),
                               text_in(entry, "split", arena),
                               fl_document_get(entry, "fold") ? (int)fl_count_in(entry, "fold")
                                                              : -1,
                               fl_count_in(entry, "rows"),
                               .bytes = fl_count_in(entry, "bytes")};
        snprintf(file.sha256.hex, sizeof file.sha256.hex, "%s",
                 fl_cstr(fl_document_text(entry, "sha256")).ptr);
        FL_ARENA_PUSH(arena, report->files, file);
    }
    report->source_rows += fl_count_in(manifest, "source_rows");
    report->has_growth |= growth != NULL;
    if (growth)
        report->growth = (fl_growth){.added = fl_count_in(growth, "new_rows"),
                                     fl_count_in(growth, "removed_rows"),
                                     fl_count_in(growth, "moved_rows")};
    read_counts(manifest, &report->counts);
    fl_mixture_from_manifest(manifest, arena, &report->mixture);
    read_features(fl_document_get(manifest, "features"), report);
    *labels = *labels ? *labels : cJSON_DetachItemFromObjectCaseSensitive(manifest, "class_labels");
    cJSON_Delete(manifest);
    return true;
}
