/* A dataset on the hub: its commit, the files of that commit, and their bytes. */
#include <stdlib.h>

#include "io/remote/address.h"
#include "io/remote/converted.h"
#include "io/remote/fetchers.h"
#include "io/remote/hub_listing.h"
#include "io/remote/range_cache.h"
#include "io/stores/hub_answers.h"
#include "io/stores/hub_settings.h"

#define CONVERSION "refs/convert/parquet"
#define MOST_PAGES 100000

typedef struct {
    fl_hub_settings settings;
    fl_hub_address address;
    const char *revision;
    bool is_cache_only; /* while it is listed */
} repository;

static bool ask(const repository *repo, fl_http_request request, fl_job *job, fl_response *out,
                fl_error *err)
{
    request.token = repo->settings.token;
    request.server = repo->settings.endpoint;
    request.waits_for_limits = true;
    if (!request.sink)
        request.silence = repo->settings.head_silence;
    if (repo->settings.datasets_offline_by)
        return fl_fail(err, FL_BAD_INPUT, "the cache lacks it, and %s is set",
                       repo->settings.datasets_offline_by);
    return fl_fetch(&request, job, out, err) &&
           fl_hub_check_status(out, "dataset", repo->revision, err);
}

static fl_hub_cache cache_of(fl_tree *tree)
{
    fl_hub_cache cache = tree->hub_cache;
    cache.arena = &tree->arena;
    return cache;
}

static bool read_commit(fl_tree *tree, const fl_response *response, fl_error *err)
{
    fl_error no_json;
    cJSON *about = fl_document_parse(fl_buf_view(&response->body), "", &no_json);
    if (fl_is_commit(fl_document_text(about, "sha")))
        tree->commit = fl_arena_format(&tree->arena, "%s", fl_document_text(about, "sha"));
    cJSON_Delete(about);
    return tree->commit ||
           fl_fail(err, FL_SYSTEM,
                   "the answer (HTTP %ld) names no commit, so it is not from a hub; check "
                   "HF_ENDPOINT and any proxy",
                   response->status);
}

/* Nobody should wait for a hub that is down when the cache can answer. */
static bool find_commit(fl_tree *tree, const char *path, fl_job *job, fl_error *err)
{
    repository *repo = tree->own;
    fl_hub_cache cache = cache_of(tree);
    if ((tree->commit = fl_is_commit(repo->revision) ? repo->revision : NULL))
        return true;
    const char *cached = fl_hub_cache_commit(&cache, repo->revision);
    fl_response response = {0};
    fl_http_request request = {fl_arena_format(&tree->arena,
                                               "%s/api/datasets/%s/revision/%s?expand=sha",
                                               repo->settings.endpoint, repo->address.name,
                                               fl_url_escape(repo->revision, "", &tree->arena)),
                               .is_patient = !fl_is_commit(cached)};
    bool ok = !repo->is_cache_only && ask(repo, request, job, &response, err) &&
              read_commit(tree, &response, err);
    if (!ok && repo->is_cache_only && !fl_is_commit(cached))
        fl_error_set(err, FL_BAD_INPUT, "the cache lacks it, and %s%s",
                     repo->settings.datasets_offline_by ? repo->settings.datasets_offline_by
                                                        : "the hub is down",
                     repo->settings.datasets_offline_by ? " is set" : "");
    if (!ok && fl_is_commit(cached) &&
        (repo->is_cache_only ||
         (err->status != FL_CANCELLED && fl_status_is_down(response.status)))) {
        if (!repo->is_cache_only)
            fl_job_warn(job, "%s: the cached copy (commit %.7s) is used, unchecked: %s", path,
                        cached, err->message);
        tree->commit = cached;
        ok = repo->is_cache_only = true;
    }
    fl_response_free(&response);
    return ok;
}

/* `files` stays empty if there is no such folder. */
static bool fetch_listing(fl_tree *tree, cJSON *files, fl_job *job, fl_error *err)
{
    const repository *repo = tree->own;
    fl_arena *arena = &tree->arena;
    const char *folder = fl_url_escape(tree->inside, "/", arena),
               *url = fl_arena_format(arena, "%s/api/datasets/%s/tree/%s%s%.*s?recursive=true",
                                      repo->settings.endpoint, repo->address.name, tree->commit,
                                      *folder ? "/" : "", (int)strlen(folder) - (*folder != 0),
                                      folder);
    fl_response page = {0};
    bool ok = true;
    for (int pages = 0; ok && *url; pages++) {
        ok =
            (pages < MOST_PAGES || fl_fail(err, FL_SYSTEM, "the hub's list of files has no end")) &&
            ask(repo, (fl_http_request){url, .is_patient = true}, job, &page, err) &&
            (!fl_hub_lacks(&page)
                 ? fl_hub_listing_add(files, fl_buf_view(&page.body), err)
                 : (pages == 0 && (*folder || fl_hub_says(&page, "EntryNotFound"))) ||
                       fl_fail(err, FL_SYSTEM,
                               "the hub answered HTTP 404 for its list of files; check "
                               "HF_ENDPOINT and any proxy, and try again"));
        url = fl_arena_str(arena, fl_response_next_page(&page)).ptr;
    }
    fl_response_free(&page);
    return ok;
}

/* A commit's files never change, so they are asked for once. */
static bool find_files(fl_tree *tree, const char *path, fl_job *job, fl_error *err)
{
    const repository *repo = tree->own;
    fl_hub_cache cache = cache_of(tree);
    fl_tree_set_key(tree, tree->commit, tree->inside);
    if (fl_hub_listing_load(tree, &cache) || fl_tree_recall(tree))
        return true;
    const char *snapshot = fl_hub_cache_snapshot(&cache, tree->commit, NULL);
    if (repo->is_cache_only && snapshot) {
        fl_job_warn(job, "%s: only its cached files are known, so some rows may be missing", path);
        return fl_hub_listing_of_snapshot(tree, fl_path_in(&tree->arena, snapshot, tree->inside),
                                          err);
    }
    cJSON *files = cJSON_CreateObject();
    bool ok = fetch_listing(tree, files, job, err) && fl_hub_listing_read(tree, files, err);
    if (ok && *tree->inside && tree->files.count > 0)
        fl_tree_remember(tree);
    if (ok && !*tree->inside && files->child)
        fl_hub_listing_save(&cache, tree->commit, files);
    cJSON_Delete(files);
    return ok;
}

static const char *folder_above(const char *path, fl_arena *arena)
{
    const char *slash = memrchr(path, '/', strlen(path) - (*path != 0));
    return fl_arena_str(arena, (fl_str){path, slash ? (size_t)(slash - path) + 1 : 0}).ptr;
}

/* Only folders can be listed. A name with a dot is likely a file's, and any other may be. */
static bool list_revision(fl_tree *tree, const char *path, fl_job *job, fl_error *err)
{
    const repository *repo = tree->own;
    fl_arena *arena = &tree->arena;
    fl_str archive = fl_archive_in(repo->address.path);
    const char *wanted = archive.len ? fl_arena_str(arena, archive).ptr : repo->address.path;
    bool is_folder = *wanted && !memchr(fl_path_name(wanted).ptr, '.', fl_path_name(wanted).len);
    tree->inside = is_folder ? fl_arena_format(arena, "%s/", wanted) : folder_above(wanted, arena);
    tree->files.count = 0;
    if (!find_commit(tree, path, job, err) || !find_files(tree, path, job, err))
        return false;
    if (is_folder && tree->files.count == 0) {
        tree->inside = folder_above(wanted, arena);
        if (!find_files(tree, path, job, err))
            return false;
    }
    fl_tree_sort(tree);
    fl_hub_cache cache = cache_of(tree);
    if (!repo->is_cache_only) {
        fl_hub_cache_note_tree(&cache, tree->commit, NULL);
        fl_hub_cache_note_commit(&cache, repo->revision, tree->commit);
    }
    return true;
}

static bool follow_script(fl_tree *tree, const char *path, fl_job *job, fl_error *err)
{
    repository *repo = tree->own;
    const char *script =
        fl_arena_format(&tree->arena, "%s.py", fl_path_name(repo->address.name).ptr);
    if (*repo->address.path || !fl_tree_file(tree, script))
        return true;
    repo->revision = CONVERSION;
    if (!list_revision(tree, path, job, err))
        return fl_context(err,
                          "the dataset is a script, %s, which is never run, and its Parquet "
                          "conversion cannot be read",
                          script) ||
               (err->status == FL_BAD_INPUT &&
                fl_advise(err, "name one of its data files instead"));
    fl_job_warn(job,
                "%s is a script, which is never run; the hub's Parquet conversion (" CONVERSION
                ") is read",
                path);
    return true;
}

/* Whole files would fill the disk of one who streams a large dataset. */
static bool is_small(const fl_tree *tree)
{
    uint64_t limit, total = 0;
    fl_error told_at_opening;
    for (size_t i = 0; i < tree->files.count; i++)
        total += tree->files.items[i]->size;
    return fl_range_cache_limit(&limit, &told_at_opening) && total <= limit;
}

static bool list(fl_tree *tree, const char *path, fl_job *job, fl_error *err)
{
    fl_arena *arena = &tree->arena;
    repository *repo = tree->own = FL_ARENA_NEW(arena, repository);
    repo->settings = fl_hub_settings_read(arena);
    if (!fl_hub_address_read(path, arena, &repo->address, err))
        return false;
    repo->revision = repo->address.revision ? repo->address.revision : "main";
    repo->is_cache_only = repo->settings.datasets_offline_by;
    tree->hub_cache = (fl_hub_cache){repo->settings.cache,
                                     fl_hub_cache_folder("datasets", repo->address.name, arena),
                                     repo->settings.makes_links, NULL};
    if (!list_revision(tree, path, job, err) || !follow_script(tree, path, job, err) ||
        (!*repo->address.path && !fl_describe_conversion(tree, path, err)))
        return false;
    const char *inside = fl_arena_format(arena, "/%s", tree->inside);
    tree->root = fl_arena_format(arena, "%.*s%.*s", (int)repo->address.start_size, path,
                                 (int)strlen(inside) - 1, inside);
    tree->is_small = is_small(tree);
    return true;
}

static bool get(const fl_remote_file *file, fl_http_request request, fl_job *job, fl_response *out,
                fl_error *err)
{
    const fl_tree *tree = file->tree;
    const repository *repo = tree->own;
    fl_arena arena = {0};
    bool is_link = request.url;
    if (!is_link)
        request.url = fl_arena_format(&arena, "%s/datasets/%s/resolve/%s/%s%s",
                                      repo->settings.endpoint, repo->address.name, tree->commit,
                                      fl_url_escape(tree->inside, "/", &arena),
                                      fl_url_escape(file->name, "/", &arena));
    bool ok = ask(repo, request, job, out, err) &&
              (out->status / 100 == 2 ||
               fl_fail(err, FL_SYSTEM, "the hub lists it, but answered HTTP %ld for its bytes",
                       out->status));
    if (!ok && out->status == 403 && (is_link || out->was_redirected) &&
        fl_response_header(out, "X-Error-Message").len == 0)
        fl_error_set(
            err, FL_SYSTEM,
            "the hub's storage refuses the links that the hub gives (HTTP 403); check this "
            "machine's clock and any proxy, and try again");
    fl_arena_free(&arena);
    return ok;
}

const fl_protocol fl_hub_protocol = {list, get, .is_fixed = true};
