#include "shard/shard.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "export/folder.h"
#include "io/document.h"
#include "io/file.h"

#define PLAN_FILE "plan.json"
#define GROUNDWORK_FILE "groundwork.bin"

/* What the manifest says of each input, with a hash of that and of when it was last written. */
static cJSON *fingerprint(const fl_request *request, const char *folder, fl_error *err)
{
    fl_dataset *dataset =
        fl_workspace_dataset(request->workspace, request->recipe, request->job, err);
    cJSON *inputs = dataset ? fl_describe_inputs(dataset, folder) : NULL;
    size_t index = 0;
    for (cJSON *input = inputs ? inputs->child : NULL; input; input = input->next) {
        const char *path = fl_dataset_file(dataset, index++);
        struct stat status;
        if (!fl_document_text(input, "ends_sha256") || stat(path, &status) != 0) {
            fl_error_set(err, FL_BAD_INPUT,
                         "%s: every shard reads the source, so it must be a file", path);
            cJSON_Delete(inputs);
            return NULL;
        }
        char *facts = fl_format("%s %lld %lld.%09ld", fl_document_text(input, "ends_sha256"),
                                (long long)status.st_size, (long long)status.st_mtim.tv_sec,
                                status.st_mtim.tv_nsec);
        cJSON_AddStringToObject(input, "fingerprint", fl_sha256_of(fl_cstr(facts)).hex);
        free(facts);
    }
    return inputs;
}

/* An array holds at most MaxArraySize tasks, so a task takes every Nth shard. The merge runs
 * however the tasks end, and names the shards that are missing. */
static const char slurm_script[] =
    "tasks=$(scontrol show config 2>/dev/null | sed -n 's/^MaxArraySize *= *//p')\n"
    "tasks=${FIELDLENS_TASKS:-${tasks:-1001}}\n"
    "[ \"$tasks\" -le \"$shards\" ] || tasks=$shards\n"
    "# shellcheck disable=SC2016 # the job expands these\n"
    "task='status=0\n"
    "for shard in $(seq \"$SLURM_ARRAY_TASK_ID\" '\"$tasks $((shards - 1))\"'); do\n"
    "    \"$FIELDLENS\" run . --shard \"$shard\" '\"$flags\"' || status=1\n"
    "done\n"
    "exit $status'\n"
    "job=$(sbatch --parsable --job-name=fieldlens --array=\"0-$((tasks - 1))\" \\\n"
    "    --output=task-%a.log \"$@\" --wrap=\"$task\")\n"
    "sbatch --job-name=fieldlens-merge --dependency=\"afterany:${job%%;*}\" \\\n"
    "    --output=merge.log \"$@\" --wrap=\"\\\"\\$FIELDLENS\\\" merge . $flags\"\n";

/* On another machine a job starts in the home folder, with none of our variables. The folder goes
 * by a variable, since parallel would replace braces in a --workdir. */
static const char parallel_script[] =
    "export FIELDLENS_PLAN=\"$PWD\"\n"
    "seq 0 $((shards - 1)) | parallel --env FIELDLENS --env FIELDLENS_PLAN \"$@\" \\\n"
    "    \"cd \\\"\\$FIELDLENS_PLAN\\\" && \\\"\\$FIELDLENS\\\" run . --threads 1 $flags --shard "
    "{}\" ||\n"
    "    echo 'Some shards failed.' >&2\n"
    "\"$FIELDLENS\" merge . ${flags:+\"$flags\"}\n";

/* A script works from its own folder, so the only outside text in it is the program's path. */
static void write_script(const char *tool, const char *body, uint64_t count, const char *program,
                         const char *flags, fl_buf *out)
{
    fl_buf_printf(out,
                  "#!/bin/sh\n# Runs every shard and then the merge. Arguments go to %s.\nset -eu\n"
                  "cd \"$(dirname \"$0\")\"\n[ -n \"${FIELDLENS:-}\" ] || FIELDLENS=",
                  tool);
    fl_buf_shell_word(out, fl_cstr(program));
    fl_buf_printf(out, "\nexport FIELDLENS\nshards=%" PRIu64 "\nflags=%s\n%s", count, flags, body);
}

/* Exports a shard into `folder`. */
static bool export_shard(fl_request request, const char *folder, fl_error *err)
{
    fl_recipe *recipe = fl_recipe_ref(request.recipe);
    fl_export_report report = {0};
    bool ok = fl_recipe_set(&recipe, "output", folder, err);
    request.recipe = recipe;
    ok = ok && fl_export(&request, false, &report, err);
    fl_export_report_free(&report);
    fl_recipe_unref(recipe);
    return ok;
}

/* Makes the global passes, which also finds the mistakes that would stop every shard. */
static bool rehearse(const fl_request *request, const fl_recipe *recipe, const char *folder,
                     uint64_t count, fl_buf *groundwork, fl_error *err)
{
    if (fl_recipe_get(recipe, "assignments"))
        return fl_fail(err, FL_BAD_USAGE, "--assignments cannot be sharded");
    if (!export_shard((fl_request){request->workspace, recipe, request->job, .shard_count = count,
                                   .rehearses = true},
                      folder, err))
        return false;
    fl_groundwork_pack(fl_workspace_groundwork(request->workspace), groundwork);
    return true;
}

bool fl_shards_plan(const fl_request *request, const char *folder, uint64_t count,
                    const char *program, fl_error *err)
{
    enum { RECIPE, PLAN, SLURM, PARALLEL, GROUNDWORK };
    static const char *const names[] = {[RECIPE] = (FL_RECIPE_FILE),
                                        [PLAN] = PLAN_FILE,
                                        [SLURM] = "slurm.sh",
                                        [PARALLEL] = "parallel.sh",
                                        [GROUNDWORK] = GROUNDWORK_FILE};
    if (count < 1 || count > FL_MAX_SHARDS)
        return fl_fail(err, FL_BAD_USAGE, "give --shards, from 1 to %d", FL_MAX_SHARDS);
    if (fl_path_exists(folder))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; a plan needs a new folder", folder);
    fl_workspace_set_groundwork(request->workspace, fl_groundwork_new());
    fl_recipe *recipe = fl_recipe_ref(request->recipe);
    fl_buf texts[FL_COUNT(names)] = {{0}};
    fl_arena arena = {0};
    cJSON *plan = cJSON_CreateObject(), *inputs = fingerprint(request, folder, err);
    fl_recipe_unset(&recipe, "output");
    bool ok = inputs && fl_recipe_set(&recipe, "folder", NULL, err) &&
              fl_plan_pin(&recipe, request->workspace, request->job, err);

    fl_staging *staging = ok && rehearse(request, recipe, folder, count, &texts[GROUNDWORK], err)
                              ? fl_staging_open(folder, true, false, err)
                              : NULL;
    cJSON_AddNumberToObject(plan, "version", FL_PLAN_VERSION);
    fl_document_add_count(plan, "shards", count);
    fl_recipe_write(recipe, folder, &texts[RECIPE]);
    cJSON_AddStringToObject(plan, "recipe_sha256", fl_sha256_of(fl_buf_view(&texts[RECIPE])).hex);
    cJSON_AddItemToObject(plan, "inputs", inputs);
    cJSON_AddNumberToObject(plan, "groundwork_version", FL_GROUNDWORK_VERSION);
    cJSON_AddStringToObject(plan, "groundwork_sha256",
                            fl_sha256_of(fl_buf_view(&texts[GROUNDWORK])).hex);
    fl_document_write(plan, &texts[PLAN]);
    const char *flags = fl_recipe_get(recipe, "segmenter-command") ? "--allow-commands" : "";
    write_script("sbatch", slurm_script, count, program, flags, &texts[SLURM]);
    write_script("GNU parallel", parallel_script, count, program, flags, &texts[PARALLEL]);
    ok = staging != NULL;
    for (size_t i = 0; i < FL_COUNT(names); fl_buf_free(&texts[i++]))
        ok = ok && fl_file_write(fl_path_in(&arena, fl_staging_path(staging), names[i]),
                                 fl_buf_view(&texts[i]), false, err);
    ok = ok && fl_staging_publish(staging, err);
    fl_staging_close(staging);
    cJSON_Delete(plan);
    fl_recipe_unref(recipe);
    fl_arena_free(&arena);
    return ok;
}

typedef struct {
    const char *folder;
    cJSON *document;
    uint64_t count;
    fl_arena arena;
} plan;

static bool fail_stale(const plan *p, const char *changed, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT,
                   "the plan in %s is stale: %s has changed since it was made; plan again",
                   p->folder, changed);
}

static bool check_fresh(const fl_request *request, plan *p, fl_error *err)
{
    fl_buf recipe = {0};
    cJSON *now = fl_file_read(fl_path_in(&p->arena, p->folder, FL_RECIPE_FILE), &recipe, err)
                     ? fingerprint(request, p->folder, err)
                     : NULL;
    const cJSON *then = cJSON_GetArrayItem(fl_document_get(p->document, "inputs"), 0),
                *input = now ? now->child : NULL;
    const char *changed = fl_str_is(fl_cstr(fl_sha256_of(fl_buf_view(&recipe)).hex),
                                    fl_document_text(p->document, "recipe_sha256"))
                              ? NULL
                              : FL_RECIPE_FILE;
    for (; now && !changed && (input || then);
         input = input ? input->next : NULL, then = then ? then->next : NULL)
        if (!fl_str_is(fl_cstr(fl_document_text(input, "fingerprint")),
                       fl_document_text(then, "fingerprint")))
            changed = fl_cstr(fl_document_text(input ? input : then, "path")).ptr;
    bool ok = now && (!changed || fail_stale(p, changed, err));
    cJSON_Delete(now);
    fl_buf_free(&recipe);
    return ok;
}

static bool open_plan(const fl_request *request, plan *p, fl_error *err)
{
    const char *path = fl_path_in(&p->arena, p->folder, PLAN_FILE);
    if (!(p->document = fl_document_load(path, err)))
        return fl_advise(err, "name a folder that `plan` made");
    double version = cJSON_GetNumberValue(fl_document_get(p->document, "version")),
           count = cJSON_GetNumberValue(fl_document_get(p->document, "shards"));
    if (!fl_check_version(path, version, FL_PLAN_VERSION, err))
        return false;
    if (!(count >= 1 && count <= FL_MAX_SHARDS))
        return fl_fail(err, FL_BAD_INPUT, "%s is not a plan", path);
    p->count = (uint64_t)count;
    return check_fresh(request, p, err);
}

static void close_plan(plan *p)
{
    cJSON_Delete(p->document);
    fl_arena_free(&p->arena);
}

static const char *shard_folder(plan *p, uint64_t index)
{
    return fl_arena_format(&p->arena, "%s/shard-%05" PRIu64, p->folder, index);
}

static bool is_merged(plan *p)
{
    return fl_path_exists(fl_path_in(&p->arena, p->folder, FL_MANIFEST_FILE));
}

/* Without it a shard makes the passes itself, with the same results. */
static bool load_groundwork(const fl_request *request, plan *p, fl_error *err)
{
    const char *path = fl_path_in(&p->arena, p->folder, GROUNDWORK_FILE);
    if (cJSON_GetNumberValue(fl_document_get(p->document, "groundwork_version")) !=
            FL_GROUNDWORK_VERSION ||
        !fl_path_exists(path))
        return true;
    fl_input *input = fl_input_open(path, NULL, err);
    fl_buf bytes = {0};
    uint64_t size;
    bool ok =
        input && ((fl_input_size(input, &size, err) &&
                   fl_input_read(input, 0, fl_buf_reserve(&bytes, size), size, &bytes.len, err)) ||
                  fl_context(err, "%s", path));
    ok = ok && (fl_str_is(fl_cstr(fl_sha256_of(fl_buf_view(&bytes)).hex),
                          fl_document_text(p->document, "groundwork_sha256")) ||
                fail_stale(p, GROUNDWORK_FILE, err));
    fl_groundwork *groundwork = ok ? fl_groundwork_open(&bytes, err) : NULL;
    fl_workspace_set_groundwork(request->workspace, groundwork);
    fl_input_close(input);
    fl_buf_free(&bytes);
    return groundwork;
}

bool fl_shards_run(const fl_request *request, const char *folder, uint64_t index, bool *was_done,
                   fl_error *err)
{
    plan p = {.folder = folder};
    bool ok = open_plan(request, &p, err) &&
              (index < p.count ||
               fl_fail(err, FL_BAD_USAGE, "the plan's shards are 0 to %" PRIu64, p.count - 1));
    if (ok && !(*was_done = is_merged(&p) || fl_path_exists(shard_folder(&p, index))))
        ok = load_groundwork(request, &p, err) &&
             export_shard((fl_request){request->workspace, request->recipe, request->job,
                                       .shard = index, .shard_count = p.count},
                          shard_folder(&p, index), err);
    close_plan(&p);
    return ok;
}

static bool check_all_done(plan *p, fl_error *err)
{
    fl_selection missing = fl_selection_none(p->count);
    fl_buf list = {0};
    for (uint64_t i = 0; i < p->count; i++)
        if (!fl_path_exists(shard_folder(p, i)))
            fl_selection_add(&missing, i);
    fl_selection_print(&missing, &list);
    bool ok = missing.count == 0 ||
              fl_fail(err, FL_BAD_INPUT,
                      "%s shard%s missing; run `fieldlens run DIR --shard K` for K in %s",
                      fl_grouped(missing.count).text, missing.count == 1 ? " is" : "s are",
                      fl_buf_cstr(&list));
    fl_selection_free(&missing);
    fl_buf_free(&list);
    return ok;
}

/* A merge that was stopped has moved some of the files already, and can be run again. */
static bool move_files(plan *p, const char *shard, const fl_export_file *file,
                       const fl_export_file *end, fl_error *err)
{
    bool ok = true;
    for (; ok && file < end; file++) {
        const char *from = fl_path_in(&p->arena, shard, file->path),
                   *to = fl_path_in(&p->arena, p->folder, file->path);
        char *parent = fl_path_parent(to);
        struct stat status;
        bool is_moved = !fl_path_exists(from);
        if (strstr(file->path, "../") || stat(is_moved ? to : from, &status) != 0 ||
            (uint64_t)status.st_size != file->bytes)
            ok = fl_fail(err, FL_BAD_INPUT,
                         "%s is not as its shard wrote it; remove %s and run that shard again",
                         from, shard);
        ok = ok && fl_folder_make(parent, err) &&
             (is_moved || rename(from, to) == 0 || fl_fail_errno(err, "%s", to));
        free(parent);
    }
    return ok;
}

bool fl_shards_merge(const fl_request *request, const char *folder, fl_export_report *report,
                     fl_error *err)
{
    plan p = {.folder = folder};
    cJSON *labels = NULL;
    bool ok = open_plan(request, &p, err), was_merged = is_merged(&p);
    ok = ok && (was_merged || check_all_done(&p, err));
    for (uint64_t i = 0; ok && !was_merged && i < p.count; i++) {
        size_t before = report->files.count;
        ok = fl_manifest_read(shard_folder(&p, i), report, &labels, err) &&
             move_files(&p, shard_folder(&p, i), report->files.items + before,
                        report->files.items + report->files.count, err);
    }
    ok = ok &&
         (was_merged || fl_folder_describe(folder, folder,
                                           fl_workspace_dataset(request->workspace, request->recipe,
                                                                request->job, err),
                                           labels, report, err));
    for (uint64_t i = 0; ok && i < p.count; i++)
        fl_folder_remove(shard_folder(&p, i));
    if (ok)
        unlink(fl_path_in(&p.arena, folder, GROUNDWORK_FILE));
    cJSON_Delete(labels);
    close_plan(&p);
    return ok;
}
