#include "export/folder.h"

#include <stdlib.h>

#include "base/tables/intern.h"
#include "export/card.h"
#include "io/document.h"
#include "io/file.h"
#include "io/output.h"
#include "pipeline/inputs.h"
#include "pipeline/output.h"
#include "pipeline/phases.h"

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

static bool check_ours(const char *path, fl_error *err)
{
    fl_arena arena = {0};
    fl_intern ours = {0};
    cJSON *manifest = fl_document_load_own(fl_path_in(&arena, path, FL_MANIFEST_FILE), err);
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
    ok = fl_manifest_check_version(path, err) && ok;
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

static bool describe(const char *into, const char *path, fl_pipeline *pipeline, const cJSON *labels,
                     const fl_export_report *report, fl_job *job, fl_error *err)
{
    fl_arena arena = {0};
    fl_buf card = {0}, manifest = {0};
    fl_card_write(report, job, &arena, &card);
    bool ok = fl_manifest_write(pipeline, path, labels, report, &manifest, err) &&
              fl_file_write(fl_path_in(&arena, into, CARD_FILE), fl_buf_view(&card), true, err) &&
              fl_file_write(fl_path_in(&arena, into, FL_MANIFEST_FILE), fl_buf_view(&manifest),
                            false, err);
    fl_buf_free(&card);
    fl_buf_free(&manifest);
    fl_arena_free(&arena);
    return ok;
}

/* The shards have given the card's warnings. */
bool fl_folder_describe(const char *into, const char *path, fl_pipeline *pipeline,
                        const cJSON *labels, const fl_export_report *report, fl_error *err)
{
    return describe(into, path, pipeline, labels, report, NULL, err);
}

bool fl_folder_finish(fl_staging *staging, const char *path, fl_pipeline *pipeline,
                      const fl_schema *schema, const fl_export_report *report, fl_error *err)
{
    fl_stream *rows = fl_pipeline_steps(pipeline, FL_ALL_STEPS, err);
    if (!rows)
        return false;
    fl_job *job = fl_pipeline_job(pipeline);
    fl_recipe *recipe = fl_recipe_ref(fl_pipeline_recipe(pipeline));
    fl_recipe_unset(&recipe, FL_OPT(output, output));
    fl_recipe_unset(&recipe, FL_OPT(output, left_out));
    fl_recipe_set_flag(&recipe, FL_OPT(output, folder));
    /* A template or tokenizer drops the labels' names, which its numbers still need. A task's rows
     * have theirs. */
    bool drops_names = fl_recipe_has_phase(recipe, FL_RENDER) ||
                       (fl_recipe_has_phase(recipe, FL_TOKENIZE) && !fl_shared_of(recipe).is_task);
    cJSON *labels = fl_describe_labels(drops_names || !schema ? fl_stream_schema(rows) : schema);
    fl_buf text = {0};
    fl_recipe_write(recipe, path, &text);
    char *recipe_path = fl_path_join(fl_staging_path(staging), FL_RECIPE_FILE);
    bool ok = fl_file_write(recipe_path, fl_buf_view(&text), false, err) &&
              describe(fl_staging_path(staging), path, pipeline, labels, report, job, err);
    free(recipe_path);
    cJSON_Delete(labels);
    fl_buf_free(&text);
    fl_recipe_unref(recipe);
    return ok && fl_job_check(job, err) && fl_pipeline_unchanged(pipeline, err) &&
           fl_staging_publish(staging, err);
}
