#include "shard/plan_file.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "export/manifest.h"
#include "io/remote/address.h"
#include "pipeline/files.h"

/* A file up to this size is known by its bytes, so that each machine may have its own copy. */
#define LARGEST_HASHED ((off_t)64 << 20)

static void add_stamp(cJSON *input, const char *hash, const struct stat *status)
{
    char *facts = fl_format("%s %lld %lld.%09ld", hash, (long long)status->st_size,
                            (long long)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
    cJSON_AddStringToObject(input, "fingerprint", fl_sha256_of(fl_cstr(facts)).hex);
    free(facts);
}

/* What the manifest says of each data file, with a hash of that and of when it was last written. */
static bool add_data(cJSON *document, const fl_read_files *files, const char *folder, fl_error *err)
{
    cJSON *inputs = fl_describe_inputs(files, folder);
    size_t index = 0;
    cJSON_AddItemToObject(document, "inputs", inputs);
    for (cJSON *input = inputs->child; input; input = input->next) {
        while (!fl_is_described(&files->items[index]))
            index++;
        const char *path = files->items[index++].path;
        if (fl_url_hides_secret(path) && fl_is_url(path))
            return fl_fail(err, FL_BAD_INPUT,
                           "%s: a plan holds no password or signature, so its shards could not "
                           "read this; use s3:// or hf://, or download it",
                           path);
        if (fl_is_url(path)) {
            char *facts = cJSON_PrintUnformatted(input);
            cJSON_AddStringToObject(input, "fingerprint", fl_sha256_of(fl_cstr(facts)).hex);
            cJSON_free(facts);
            continue;
        }
        struct stat status;
        if (!fl_document_text(input, "ends_sha256") || stat(path, &status) != 0)
            return fl_fail(err, FL_BAD_INPUT,
                           "%s: every shard reads the source, so it must be a file", path);
        add_stamp(input, fl_document_text(input, "ends_sha256"), &status);
    }
    return true;
}

static bool add_other(cJSON *inputs, const char *path, const char *folder, fl_error *err)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    cJSON *input = cJSON_CreateObject();
    char *relative = fl_path_relative(path, folder);
    cJSON_AddItemToArray(inputs, input);
    cJSON_AddStringToObject(input, "path", relative);
    free(relative);
    if (status.st_size > LARGEST_HASHED) {
        add_stamp(input, "", &status);
        return true;
    }
    fl_buf bytes = {0};
    bool ok = fl_file_read(path, &bytes, err);
    cJSON_AddStringToObject(input, "fingerprint", fl_sha256_of(fl_buf_view(&bytes)).hex);
    fl_buf_free(&bytes);
    return ok;
}

bool fl_plan_add_inputs(cJSON *document, fl_pipeline *pipeline, const char *folder, fl_error *err)
{
    fl_arena arena = {0};
    fl_read_files files = {0};
    bool ok =
        fl_pipeline_files(pipeline, &arena, &files, err) && add_data(document, &files, folder, err);
    cJSON *others = cJSON_AddArrayToObject(document, "other_inputs");
    for (size_t i = 0; ok && i < files.count; i++)
        ok = files.items[i].is_data || files.items[i].flags & FL_PINNED ||
             add_other(others, files.items[i].path, folder, err);
    fl_arena_free(&arena);
    return ok;
}

bool fl_plan_fail_stale(const fl_plan *plan, const char *changed, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT,
                   "the plan in %s is stale: %s has changed since it was made; plan again",
                   plan->folder, changed);
}

/* The path of the first input of that list which differs, or NULL. */
static const char *first_change(const cJSON *planned, const cJSON *present, const char *list)
{
    const cJSON *then = cJSON_GetArrayItem(fl_document_get(planned, list), 0),
                *now = cJSON_GetArrayItem(fl_document_get(present, list), 0);
    for (; now || then; now = now ? now->next : NULL, then = then ? then->next : NULL)
        if (!fl_str_is(fl_cstr(fl_document_text(now, "fingerprint")),
                       fl_document_text(then, "fingerprint")))
            return fl_cstr(fl_document_text(now ? now : then, "path")).ptr;
    return NULL;
}

static bool check_fresh(fl_plan *plan, fl_pipeline *pipeline, fl_error *err)
{
    fl_buf recipe = {0};
    cJSON *present = cJSON_CreateObject();
    bool ok = fl_file_read(fl_path_in(&plan->arena, plan->folder, FL_RECIPE_FILE), &recipe, err) &&
              fl_plan_add_inputs(present, pipeline, plan->folder, err);
    const char *changed = fl_str_is(fl_cstr(fl_sha256_of(fl_buf_view(&recipe)).hex),
                                    fl_document_text(plan->document, "recipe_sha256"))
                              ? first_change(plan->document, present, "inputs")
                              : FL_RECIPE_FILE;
    /* Release 0.1 recorded the data alone. */
    if (!changed && fl_document_get(plan->document, "other_inputs"))
        changed = first_change(plan->document, present, "other_inputs");
    ok = ok && (!changed || fl_plan_fail_stale(plan, changed, err));
    cJSON_Delete(present);
    fl_buf_free(&recipe);
    return ok;
}

bool fl_plan_open(const char *folder, fl_pipeline *pipeline, fl_plan *out, fl_error *err)
{
    *out = (fl_plan){.folder = folder};
    const char *path = fl_path_in(&out->arena, folder, FL_PLAN_FILE);
    if (!(out->document = fl_document_load_own(path, err)))
        return fl_advise(err, "name a folder that `plan` made");
    double version = cJSON_GetNumberValue(fl_document_get(out->document, "version")),
           count = cJSON_GetNumberValue(fl_document_get(out->document, "shards"));
    if (!fl_check_version(path, version, FL_PLAN_VERSION, err))
        return false;
    if (!(count >= 1 && count <= FL_MAX_SHARDS))
        return fl_fail(err, FL_BAD_INPUT, "%s is not a plan", path);
    out->shards = (uint64_t)count;
    return check_fresh(out, pipeline, err);
}

void fl_plan_close(fl_plan *plan)
{
    cJSON_Delete(plan->document);
    fl_arena_free(&plan->arena);
}

const char *fl_plan_shard_folder(fl_plan *plan, uint64_t shard)
{
    return fl_arena_format(&plan->arena, "%s/shard-%05" PRIu64, plan->folder, shard);
}

bool fl_plan_is_merged(fl_plan *plan)
{
    return fl_path_exists(fl_path_in(&plan->arena, plan->folder, FL_MANIFEST_FILE));
}
