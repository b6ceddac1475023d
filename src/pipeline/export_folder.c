#include "pipeline/export_folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/intern.h"
#include "base/number.h"
#include "base/utf8.h"
#include "io/document.h"
#include "io/file.h"
#include "recipe/recipe_file.h"
#include "value/json.h"

#define CARD_FILE "README.md"

/* The first file under `inside` that is not among `ours`, or NULL. */
static const char *find_stranger(const char *root, const char *inside, const fl_intern *ours,
                                 fl_arena *arena)
{
    fl_names names = {0};
    fl_error ignored;
    if (!fl_folder_list(fl_path_in(arena, root, inside), arena, &names, &ignored))
        return inside;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = *inside ? fl_path_in(arena, inside, names.items[i]) : names.items[i];
        if (fl_intern_find(ours, fl_cstr(name)) == FL_NONE ||
            (fl_path_is_folder(fl_path_in(arena, root, name)) &&
             (name = find_stranger(root, name, ours, arena))))
            return name;
    }
    return NULL;
}

static bool check_version(const char *path, const cJSON *manifest, fl_error *err)
{
    double version = cJSON_GetNumberValue(fl_document_get(manifest, "version"));
    return !fl_document_text(manifest, "fieldlens") ||
           fl_check_version(path, version, FL_MANIFEST_VERSION, err);
}

bool fl_manifest_check_version(const char *folder, fl_error *err)
{
    fl_error unreadable;
    char *path = fl_path_join(folder, FL_MANIFEST_FILE);
    cJSON *manifest = fl_document_load(path, &unreadable);
    bool ok = check_version(path, manifest, err);
    cJSON_Delete(manifest);
    free(path);
    return ok;
}

static bool check_ours(const char *path, fl_error *err)
{
    fl_arena arena = {0};
    fl_intern ours = {0};
    cJSON *manifest = fl_document_load(fl_path_in(&arena, path, FL_MANIFEST_FILE), err);
    const cJSON *file;
    bool is_export = fl_document_text(manifest, "fieldlens");
    for (fl_str rest = FL_STR(FL_RECIPE_FILE " " FL_MANIFEST_FILE " " CARD_FILE), name;
         is_export && fl_str_next(&rest, ' ', &name);)
        fl_intern_add(&ours, name);
    cJSON_ArrayForEach(file, (is_export ? fl_document_get(manifest, "files") : NULL))
    {
        fl_str name = fl_cstr(fl_document_text(file, "path"));
        for (size_t end = 0; end <= name.len; end++)
            if (end == name.len || name.ptr[end] == '/')
                fl_intern_add(&ours, (fl_str){name.ptr, end});
    }
    const char *stranger = find_stranger(path, "", &ours, &arena);
    bool ok = !stranger || fl_fail(err, FL_BAD_INPUT,
                                   "%s holds `%s`, which no export wrote, so --force will not "
                                   "replace it; choose another folder",
                                   path, stranger);
    ok = check_version(fl_path_in(&arena, path, FL_MANIFEST_FILE), manifest, err) && ok;
    cJSON_Delete(manifest);
    fl_intern_free(&ours);
    fl_arena_free(&arena);
    return ok;
}

fl_staging *fl_folder_begin(const char *path, bool force, fl_error *err)
{
    if (fl_path_exists(path) && !fl_path_is_folder(path)) {
        fl_error_set(err, FL_BAD_INPUT,
                     "%s is a file, and this makes a folder; choose another name", path);
        return NULL;
    }
    return force && fl_path_exists(path) && !check_ours(path, err)
               ? NULL
               : fl_staging_open(path, true, force, err);
}

static cJSON *add_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

/* Hashing a whole input would cost as much as the export, so its ends stand for it. */
static void add_input(cJSON *inputs, const char *file, const char *folder)
{
    enum { END_SIZE = 65536 };
    cJSON *input = add_object(inputs);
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

cJSON *fl_describe_inputs(fl_dataset *dataset, const char *folder)
{
    cJSON *inputs = cJSON_CreateArray();
    for (size_t i = 0; fl_dataset_file(dataset, i); i++)
        add_input(inputs, fl_dataset_file(dataset, i), folder);
    return inputs;
}

static void add_tally(cJSON *manifest, const fl_tally *tally)
{
    cJSON *lists[] = {cJSON_AddArrayToObject(manifest, "left_out"),
                      cJSON_AddArrayToObject(manifest, "noted")};
    for (const fl_tally_line *line = tally->lines.items;
         line < tally->lines.items + tally->lines.count; line++) {
        cJSON *entry = add_object(lists[line->fate]);
        cJSON_AddStringToObject(entry, "reason", line->reason);
        fl_document_add_count(entry, "rows", line->count);
        cJSON *examples = cJSON_AddArrayToObject(entry, "first_rows");
        for (size_t i = 0; i < line->example_count; i++)
            cJSON_AddItemToArray(examples, cJSON_CreateNumber((double)line->examples[i]));
    }
    if (tally->problems.count > 0)
        cJSON_AddItemToObject(
            manifest, "bad_rows",
            cJSON_CreateStringArray(tally->problems.items, (int)tally->problems.count));
}

/* NULL if no field has any. */
static cJSON *labels_of(const fl_schema *schema)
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

static void write_manifest(fl_dataset *dataset, const char *folder, const cJSON *labels,
                           const fl_export_report *report, fl_buf *out)
{
    cJSON *manifest = cJSON_CreateObject();
    cJSON_AddNumberToObject(manifest, "version", FL_MANIFEST_VERSION);
    cJSON_AddStringToObject(manifest, "fieldlens", PACKAGE_VERSION);
    cJSON_AddItemToObject(manifest, "inputs", fl_describe_inputs(dataset, folder));
    fl_document_add_count(manifest, "source_rows", report->source_rows);
    cJSON *files = cJSON_AddArrayToObject(manifest, "files");
    for (const fl_export_file *file = report->files.items;
         file < report->files.items + report->files.count; file++) {
        cJSON *entry = add_object(files);
        cJSON_AddStringToObject(entry, "path", file->path);
        if (file->task)
            cJSON_AddStringToObject(entry, "template", file->task);
        if (file->split)
            cJSON_AddStringToObject(entry, "split", file->split);
        if (file->fold >= 0)
            cJSON_AddNumberToObject(entry, "fold", file->fold);
        fl_document_add_count(entry, "rows", file->rows);
        fl_document_add_count(entry, "bytes", file->bytes);
        cJSON_AddStringToObject(entry, "sha256", file->sha256.hex);
    }
    add_tally(manifest, &report->tally);
    if (report->has_growth) {
        cJSON *growth = cJSON_AddObjectToObject(manifest, "keep");
        fl_document_add_count(growth, "new_rows", report->growth.added);
        fl_document_add_count(growth, "removed_rows", report->growth.removed);
        fl_document_add_count(growth, "moved_rows", report->growth.moved);
    }
    if (labels)
        cJSON_AddItemToObject(manifest, "class_labels", cJSON_Duplicate(labels, true));
    fl_document_write(manifest, out);
    cJSON_Delete(manifest);
}

/* A string of JSON is one of YAML, once the characters that YAML forbids or folds are escaped. */
static void add_quoted(fl_buf *out, const char *before, const char *text)
{
    fl_buf json = {0};
    fl_json_write_text(fl_cstr(text), &json);
    fl_buf_text(out, before);
    for (size_t at = 0; at < json.len;) {
        uint32_t code = fl_utf8_next(fl_buf_view(&json), &at);
        if ((code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029 || code == 0xFFFE ||
            code == 0xFFFF)
            fl_buf_printf(out, "\\u%04x", code);
        else
            fl_buf_code_point(out, code);
    }
    fl_buf_char(out, '\n');
    fl_buf_free(&json);
}

static const char *config_of(const fl_export_file *file, fl_arena *arena)
{
    return file->fold >= 0 ? fl_arena_format(arena, "%s%sfold-%d", file->task ? file->task : "",
                                             file->task ? "-" : "", file->fold)
           : file->task    ? file->task
                           : "default";
}

/* Lists the files of one config's split, from `first`, the first of them. */
static void add_split(const fl_export_file *first, const fl_export_file *end, bool *listed,
                      fl_arena *arena, fl_buf *out)
{
    const char *config = config_of(first, arena);
    add_quoted(out, "  - split: ", first->split);
    fl_buf_text(out, "    path:\n");
    for (const fl_export_file *file = first; file < end; file++) {
        if (file->split && file->rows > 0 && strcmp(file->split, first->split) == 0 &&
            strcmp(config_of(file, arena), config) == 0) {
            add_quoted(out, "    - ", file->path);
            listed[file - first] = true;
        }
    }
}

/* `datasets` refuses a split without rows, so the card leaves those out. */
static void write_card(const fl_export_report *report, fl_arena *arena, fl_buf *out)
{
    const fl_export_file *files = report->files.items, *end = files + report->files.count;
    fl_intern configs = {0};
    bool *listed = fl_arena_zero(arena, report->files.count, sizeof *listed);
    for (const fl_export_file *file = files; file < end; file++)
        if (file->split && file->rows > 0)
            fl_intern_add(&configs, fl_cstr(config_of(file, arena)));
    fl_buf_text(out, "---\nconfigs:\n");
    for (size_t i = 0; i < configs.keys.count; i++) {
        add_quoted(out, "- config_name: ", fl_arena_str(arena, configs.keys.items[i]).ptr);
        fl_buf_text(out, "  data_files:\n");
        for (const fl_export_file *file = files; file < end; file++)
            if (file->split && file->rows > 0 && !listed[file - files] &&
                fl_str_is(configs.keys.items[i], config_of(file, arena)))
                add_split(file, end, listed + (file - files), arena, out);
    }
    fl_intern_free(&configs);
    fl_buf_printf(out, "---\n\n# Dataset\n\nWritten by fieldlens %s from %s source rows.\n\n",
                  PACKAGE_VERSION, fl_grouped(report->source_rows).text);
    for (const fl_export_file *file = files; file < end; file++) {
        fl_buf_printf(out, "    %12s rows  ", fl_grouped(file->rows).text);
        fl_buf_printable(out, fl_cstr(file->path));
        fl_buf_char(out, '\n');
    }
    fl_buf_text(out, "\n`" FL_MANIFEST_FILE
                     "` has each file's SHA-256, and the rows that were left out, by reason.\nTo "
                     "make these files again, run this here:\n\n    fieldlens run " FL_RECIPE_FILE
                     " -o ../again\n");
}

bool fl_folder_describe(const char *into, const char *path, fl_dataset *dataset,
                        const cJSON *labels, const fl_export_report *report, fl_error *err)
{
    fl_arena arena = {0};
    fl_buf card = {0}, manifest = {0};
    write_card(report, &arena, &card);
    write_manifest(dataset, path, labels, report, &manifest);
    bool ok = fl_file_write(fl_path_in(&arena, into, CARD_FILE), fl_buf_view(&card), true, err) &&
              fl_file_write(fl_path_in(&arena, into, FL_MANIFEST_FILE), fl_buf_view(&manifest),
                            false, err);
    fl_buf_free(&card);
    fl_buf_free(&manifest);
    fl_arena_free(&arena);
    return ok;
}

static uint64_t count_in(const cJSON *object, const char *key)
{
    double number = cJSON_GetNumberValue(key ? fl_document_get(object, key) : object);
    return number >= 0 && number <= FL_EXACT_IN_DOUBLE ? (uint64_t)number : 0;
}

static const char *text_in(const cJSON *object, const char *key, fl_arena *arena)
{
    return fl_document_text(object, key)
               ? fl_arena_str(arena, fl_cstr(fl_document_text(object, key))).ptr
               : NULL;
}

static void read_tally(const cJSON *manifest, fl_tally *tally)
{
    const cJSON *entry, *row;
    for (fl_fate fate = FL_LEFT_OUT; fate <= FL_NOTED; fate++) {
        cJSON_ArrayForEach(entry,
                           fl_document_get(manifest, fate == FL_NOTED ? "noted" : "left_out"))
        {
            const char *reason = fl_cstr(fl_document_text(entry, "reason")).ptr;
            const cJSON *rows = fl_document_get(entry, "first_rows");
            cJSON_ArrayForEach(row, rows) fl_tally_row(tally, fate, reason, count_in(row, NULL));
            fl_tally_rows(tally, fate, reason,
                          count_in(entry, "rows") - (uint64_t)cJSON_GetArraySize(rows));
        }
    }
    cJSON_ArrayForEach(entry, fl_document_get(manifest, "bad_rows"))
        fl_tally_problem(tally, fl_cstr(entry->valuestring).ptr);
}

bool fl_manifest_read(const char *folder, fl_export_report *report, cJSON **labels, fl_error *err)
{
    fl_arena *arena = &report->arena;
    cJSON *manifest = fl_document_load(fl_path_in(arena, folder, FL_MANIFEST_FILE), err);
    const cJSON *entry, *growth = fl_document_get(manifest, "keep");
    if (!manifest)
        return false;
    cJSON_ArrayForEach(entry, fl_document_get(manifest, "files"))
    {
        fl_export_file file = {fl_cstr(text_in(entry, "path", arena)).ptr,
                               text_in(entry, "template", arena),
                               text_in(entry, "split", arena),
                               fl_document_get(entry, "fold") ? (int)count_in(entry, "fold") : -1,
                               count_in(entry, "rows"),
                               .bytes = count_in(entry, "bytes")};
        snprintf(file.sha256.hex, sizeof file.sha256.hex, "%s",
                 fl_cstr(fl_document_text(entry, "sha256")).ptr);
        FL_ARENA_PUSH(arena, report->files, file);
    }
    report->source_rows += count_in(manifest, "source_rows");
    report->has_growth |= growth != NULL;
    if (growth)
        report->growth = (fl_growth){.added = count_in(growth, "new_rows"),
                                     count_in(growth, "removed_rows"),
                                     count_in(growth, "moved_rows")};
    read_tally(manifest, &report->tally);
    *labels = *labels ? *labels : cJSON_DetachItemFromObjectCaseSensitive(manifest, "class_labels");
    cJSON_Delete(manifest);
    return true;
}

bool fl_folder_finish(fl_staging *staging, const char *path, const fl_request *request,
                      const fl_schema *schema, const fl_export_report *report, fl_error *err)
{
    fl_arena arena = {0};
    fl_buf text = {0};
    fl_recipe *recipe = fl_recipe_ref(request->recipe);
    fl_recipe_unset(&recipe, "output");
    fl_stream *rows = fl_plan_rows(request, SIZE_MAX, err);
    fl_dataset *dataset =
        rows ? fl_workspace_dataset(request->workspace, recipe, request->job, err) : NULL;
    bool ok = dataset && fl_recipe_set(&recipe, "folder", NULL, err);
    /* A template or tokenizer drops the labels' names, which its numbers still need. */
    cJSON *labels = ok ? labels_of(fl_plan_wants(recipe, "template") ||
                                           fl_plan_wants(recipe, "tokenizer") || !schema
                                       ? fl_stream_schema(rows)
                                       : schema)
                       : NULL;
    fl_recipe_write(recipe, path, &text);
    ok = ok &&
         fl_file_write(fl_path_in(&arena, fl_staging_path(staging), FL_RECIPE_FILE),
                       fl_buf_view(&text), false, err) &&
         fl_folder_describe(fl_staging_path(staging), path, dataset, labels, report, err);
    cJSON_Delete(labels);
    fl_buf_free(&text);
    fl_stream_unref(rows);
    fl_recipe_unref(recipe);
    fl_arena_free(&arena);
    return ok && fl_job_check(request->job, err) && fl_dataset_unchanged(dataset, err) &&
           fl_staging_publish(staging, err);
}
