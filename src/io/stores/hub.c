#include "io/stores/hub.h"

#include <errno.h>
#include <stdlib.h>

#include "base/number.h"
#include "io/descriptor.h"
#include "io/document.h"
#include "io/remote/address.h"
#include "io/sha256.h"
#include "io/stores/hub_answers.h"
#include "io/stores/hub_cache.h"
#include "io/stores/hub_settings.h"

#define MOST_PAGES 1000 /* of one folder's listing */

/* What this process knows of one revision of a model. The commit is asked for once, so that all
 * the files are of one commit. */
typedef struct {
    const char *model, *name, *revision;
    fl_hub_cache cache;
    const char *commit; /* NULL until it is known */
    bool is_confirmed;  /* by the hub, and not just by the cache */
    bool is_cache_only; /* the hub is not asked any more */
    fl_names missing;   /* taken for missing in this run alone, as after a bare 404 */
} repository;

static struct {
    pthread_mutex_t lock; /* over all of this, and held for a whole download */
    fl_hub_settings settings;
    fl_http *http;
    FL_VEC(repository) repositories;
    fl_arena arena;
} hub = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool fl_is_model_name(const char *place)
{
    fl_str rest = fl_cstr(place), name, part;
    size_t parts = 0;
    fl_str_next(&rest, '@', &name);
    if (fl_str_ends(name, FL_STR(".json")) || fl_str_ends(name, FL_STR(".txt")) ||
        fl_str_ends(name, FL_STR(".model")) || fl_str_ends(name, FL_STR(".gz")) ||
        fl_str_ends(name, FL_STR(".jinja")))
        return false;
    for (; fl_str_next(&name, '/', &part); parts++)
        if (!fl_is_plain_word(part))
            return false;
    while (fl_str_next(&rest, '/', &part))
        if (!fl_is_plain_word(part))
            return false;
    return parts <= 2;
}

static repository describe(const char *model, const fl_hub_settings *settings, fl_arena *arena)
{
    repository repo = {.model = fl_arena_str(arena, fl_cstr(model)).ptr};
    const char *at = strchr(repo.model, '@');
    repo.name = fl_arena_str(arena, (fl_str){model, strcspn(model, "@")}).ptr;
    repo.revision = at ? at + 1 : "main";
    repo.cache = (fl_hub_cache){settings->cache, fl_hub_cache_folder("models", repo.name, arena),
                                settings->makes_links, arena};
    if (fl_is_commit(repo.revision))
        repo.commit = repo.revision;
    return repo;
}

static repository *find_repository(const char *model)
{
    if (!hub.settings.cache)
        hub.settings = fl_hub_settings_read(&hub.arena);
    for (size_t i = 0; i < hub.repositories.count; i++)
        if (strcmp(hub.repositories.items[i].model, model) == 0)
            return &hub.repositories.items[i];
    FL_ARENA_PUSH(&hub.arena, hub.repositories, describe(model, &hub.settings, &hub.arena));
    return &hub.repositories.items[hub.repositories.count - 1];
}

static const char *url_of(const repository *repo, bool is_listing, const char *path)
{
    return fl_arena_format(
        &hub.arena, "%s%s/%s/%s/%s/%s", hub.settings.endpoint, is_listing ? "/api/models" : "",
        repo->name, is_listing ? "tree" : "resolve",
        fl_url_escape(repo->commit ? repo->commit : repo->revision, "", &hub.arena),
        fl_url_escape(path, "/", &hub.arena));
}

/* Succeeds for an answer that gives what was asked for, or says that there is no such thing. */
static bool ask(const repository *repo, fl_http_request request, fl_job *job, fl_response *out,
                fl_error *err)
{
    request.token = hub.settings.token;
    request.server = hub.settings.endpoint;
    request.silence = request.sink ? hub.settings.download_silence : hub.settings.head_silence;
    return (hub.http || (hub.http = fl_http_open(err))) &&
           fl_http_send(hub.http, &request, job, out, err) &&
           fl_hub_check_status(out, "model", repo->revision, err);
}

static const char *cached_commit(const repository *repo)
{
    const char *commit =
        repo->commit ? repo->commit : fl_hub_cache_commit(&repo->cache, repo->revision);
    return fl_is_plain_word(fl_cstr(commit)) && fl_hub_cache_snapshot(&repo->cache, commit, NULL)
               ? commit
               : NULL;
}

/* Whether the file is cached, or known not to exist. */
static bool is_known(const repository *repo, const char *commit, const char *file)
{
    for (size_t i = 0; i < repo->missing.count; i++)
        if (strcmp(repo->missing.items[i], file) == 0)
            return true;
    return commit && (fl_hub_cache_snapshot(&repo->cache, commit, file) ||
                      fl_hub_cache_knows_missing(&repo->cache, commit, file));
}

static bool use_cache_only(repository *repo)
{
    const char *commit = cached_commit(repo);
    repo->commit = commit ? commit : repo->commit;
    return repo->is_cache_only = commit != NULL;
}

static void note_missing(repository *repo, const char *path, const fl_response *response)
{
    FL_ARENA_PUSH(&hub.arena, repo->missing, fl_arena_str(&hub.arena, fl_cstr(path)).ptr);
    if (repo->commit && fl_hub_says(response, "EntryNotFound"))
        fl_hub_cache_note_missing(&repo->cache, repo->commit, path);
}

typedef struct {
    const repository *repo;
    const char *file;
    fl_job *job;
    int descriptor, write_error;
} download;

static bool store(void *context, const fl_response *head, uint64_t offset, fl_str bytes)
{
    download *d = context;
    bool is_sized = head->size != FL_UNKNOWN_SIZE && head->size > 0;
    fl_job_report(d->job, "downloading",
                  is_sized ? (double)(offset + bytes.len) / (double)head->size : -1, 0);
    d->write_error = fl_write_all(d->descriptor, bytes) ? 0 : errno;
    return d->write_error == 0;
}

static bool fetch(void *context, int file, fl_error *err)
{
    download *d = context;
    d->descriptor = file;
    fl_response response = {0};
    fl_http_request request = {
        .url = url_of(d->repo, false, d->file), .is_patient = true, .sink = store, .context = d};
    bool ok = ask(d->repo, request, d->job, &response, err) &&
              (response.status / 100 == 2 ||
               fl_fail(err, FL_SYSTEM, "the hub lists it, but answered HTTP %ld for its bytes",
                       response.status));
    fl_response_free(&response);
    errno = d->write_error;
    return ok && (d->write_error == 0 || fl_fail_errno(err, "cannot store the download"));
}

/* A redirect to storage has headers of its own for the tag and the size. */
static bool add_to_cache(repository *repo, const char *file, const fl_response *head, fl_job *job,
                         fl_error *err)
{
    fl_str tag = fl_response_header(head, "X-Linked-Etag"),
           size = fl_response_header(head, "X-Linked-Size");
    tag = tag.len ? tag : fl_response_header(head, "ETag");
    tag = fl_str_from(tag, fl_str_starts(tag, FL_STR("W/")) ? 2 : 0);
    tag = tag.len > 1 && tag.ptr[0] == '"' ? fl_str_slice(tag, 1, tag.len - 1) : tag;
    if (!repo->commit)
        return fl_fail(err, FL_SYSTEM,
                       "the answer names no commit, so it is not from a model hub; check "
                       "HF_ENDPOINT and any proxy");
    fl_hub_entry entry = {.commit = repo->commit, .path = file};
    /* Without a tag that can name a file, the blob serves this commit alone. */
    entry.tag = fl_is_plain_word(tag) ? fl_arena_str(&hub.arena, tag).ptr
                                      : fl_arena_format(&hub.arena, "%s-%.16s", repo->commit,
                                                        fl_sha256_of(fl_cstr(file)).hex);
    entry.has_size = fl_parse_uint(
        size.len || head->status != 200 ? size : fl_response_header(head, "Content-Length"),
        &entry.size);
    if (!fl_hub_cache_snapshot(&repo->cache, repo->commit, file) &&
        !fl_hub_cache_add(&repo->cache, &entry, fetch, &(download){repo, file, .job = job}, job,
                          &(bool){false}, err))
        return fl_context(err, "%s", file);
    return true;
}

/* After a failed request: goes on with the cached revision, if the hub has not named another. */
static bool fall_back(repository *repo, const char *file, long status, fl_job *job, fl_error *err)
{
    bool is_down = status == 0 || status >= 500 || fl_status_may_pass(status);
    if (err->status == FL_CANCELLED || repo->is_confirmed ||
        !(is_down || is_known(repo, cached_commit(repo), file)) || !use_cache_only(repo))
        return false;
    fl_job_warn(job, "%s: the cached copy (commit %.7s) is used, unchecked: %s", repo->model,
                repo->commit, err->message);
    return true;
}

static bool refresh(repository *repo, const char *file, fl_job *job, fl_error *err)
{
    fl_response head = {0};
    /* Nobody should wait for a hub that is down when the cache can answer. */
    fl_http_request request = {.url = url_of(repo, false, file),
                               .is_patient = !is_known(repo, cached_commit(repo), file),
                               .head_until = "X-Repo-Commit"};
    bool ok = ask(repo, request, job, &head, err);
    fl_str commit = fl_response_header(&head, "X-Repo-Commit");
    if (ok && !repo->commit && fl_is_plain_word(commit))
        repo->commit = fl_arena_str(&hub.arena, commit).ptr;
    repo->is_confirmed |= ok && repo->commit;
    if (!ok)
        ok = fall_back(repo, file, head.status, job, err);
    else if (fl_hub_lacks(&head))
        note_missing(repo, file, &head);
    else
        ok = add_to_cache(repo, file, &head, job, err);
    fl_response_free(&head);
    return ok;
}

static bool check_offline(repository *repo, fl_error *err)
{
    return !hub.settings.offline_by || use_cache_only(repo) ||
           fl_fail(err, FL_BAD_INPUT, "it is no file, the cache lacks it, and %s is set",
                   hub.settings.offline_by);
}

/* Other tools fetch a tokenizer.json alone, and its class's defaults would then change the ids. */
static void warn_if_unconfigured(repository *repo, const char *file, fl_job *job)
{
    if (strcmp(file, "tokenizer_config.json") != 0 || is_known(repo, repo->commit, file))
        return;
    fl_job_warn(job,
                "%s: the cache lacks %s; if the model has one, ids may be wrong until a run online "
                "fetches it",
                repo->model, file);
    FL_ARENA_PUSH(&hub.arena, repo->missing, "tokenizer_config.json");
}

static bool find_file(repository *repo, const char *file, fl_job *job, char **path, fl_error *err)
{
    if (!check_offline(repo, err) || (!repo->is_cache_only && !is_known(repo, repo->commit, file) &&
                                      !refresh(repo, file, job, err)))
        return false;
    if (repo->is_cache_only)
        warn_if_unconfigured(repo, file, job);
    const char *found =
        repo->commit ? fl_hub_cache_snapshot(&repo->cache, repo->commit, file) : NULL;
    /* The branch moves on only once its commit has a file, so the older copy serves until then. */
    if (found && repo->is_confirmed)
        fl_hub_cache_note_commit(&repo->cache, repo->revision, repo->commit);
    *path = found ? fl_strdup(found) : NULL;
    return true;
}

bool fl_model_file(const char *model, const char *file, fl_job *job, char **path, fl_error *err)
{
    *path = NULL;
    if (fl_path_is_folder(model)) {
        char *found = fl_path_join(model, file);
        if (fl_path_exists(found))
            *path = found;
        else
            free(found);
        return true;
    }
    if (!fl_job_lock(job, &hub.lock, err))
        return false;
    bool ok = find_file(find_repository(model), file, job, path, err);
    pthread_mutex_unlock(&hub.lock);
    return ok || fl_context(err, "%s", model);
}

/* Takes the files that are right in the folder. No other name can become a path. */
static bool read_listing(fl_str json, const char *folder, fl_arena *arena, fl_names *out,
                         fl_error *err)
{
    cJSON *listing = fl_document_parse(json, "the hub's list of files", err);
    for (const cJSON *entry = listing ? listing->child : NULL; entry; entry = entry->next) {
        const char *path = fl_cstr(fl_document_text(entry, "path")).ptr, *name = strrchr(path, '/');
        if (name && fl_str_is((fl_str){path, (size_t)(name - path)}, folder) && name[1] &&
            name[1] != '.' && fl_str_is(FL_STR("file"), fl_document_text(entry, "type")))
            FL_ARENA_PUSH(arena, *out, fl_arena_str(arena, fl_cstr(name + 1)).ptr);
    }
    bool ok = listing != NULL;
    cJSON_Delete(listing);
    return ok;
}

static bool list_on_hub(repository *repo, const char *folder, fl_job *job, fl_arena *arena,
                        fl_names *out, fl_error *err)
{
    fl_response page = {0};
    bool ok = true;
    const char *url = url_of(repo, true, folder);
    for (int pages = 0; ok && *url && pages < MOST_PAGES;
         pages++, url = fl_arena_str(&hub.arena, fl_response_next_page(&page)).ptr) {
        ok = ask(repo, (fl_http_request){.url = url, .is_patient = true}, job, &page, err);
        if (ok && fl_hub_lacks(&page))
            note_missing(repo, folder, &page);
        else if (ok)
            ok = read_listing(fl_buf_view(&page.body), folder, arena, out, err);
    }
    fl_response_free(&page);
    return ok;
}

static bool list_folder(repository *repo, const char *folder, fl_job *job, fl_arena *arena,
                        fl_names *out, fl_error *err)
{
    if (!check_offline(repo, err))
        return false;
    const char *commit = cached_commit(repo),
               *cached = commit ? fl_hub_cache_snapshot(&repo->cache, commit, folder) : NULL;
    if (!repo->is_cache_only) {
        /* A cached folder may hold just some of its files, so only its absence is trusted. */
        if ((!cached && is_known(repo, repo->commit, folder)) ||
            list_on_hub(repo, folder, job, arena, out, err))
            return true;
        if (err->status == FL_CANCELLED || !commit)
            return false;
        fl_job_warn(job, "%s: %s could not be listed, so only its cached files are used: %s",
                    repo->model, folder, err->message);
        out->count = 0;
    }
    return !cached || fl_folder_list(cached, arena, out, err);
}

bool fl_model_folder(const char *model, const char *folder, fl_job *job, fl_arena *arena,
                     fl_names *out, fl_error *err)
{
    *out = (fl_names){0};
    if (fl_path_is_folder(model)) {
        const char *path = fl_path_in(arena, model, folder);
        return !fl_path_is_folder(path) || fl_folder_list(path, arena, out, err);
    }
    if (!fl_job_lock(job, &hub.lock, err))
        return false;
    bool ok = list_folder(find_repository(model), folder, job, arena, out, err);
    pthread_mutex_unlock(&hub.lock);
    return ok || fl_context(err, "%s", model);
}

static bool has_tokenizer(const repository *repo)
{
    static const char *const files[] = {"tokenizer.json", "tokenizer_config.json", "vocab.txt",
                                        "vocab.json"};
    const char *commit = cached_commit(repo);
    for (size_t i = 0; commit && i < FL_COUNT(files); i++)
        if (fl_hub_cache_snapshot(&repo->cache, commit, files[i]))
            return true;
    return false;
}

/* It takes no lock, so that the screens can call it during a download. */
void fl_cached_models(fl_model_names *names)
{
    fl_arena arena = {0};
    fl_hub_settings settings = fl_hub_settings_read(&arena);
    fl_names folders = {0};
    fl_error ignored;
    bool listed = fl_folder_list(settings.cache, &arena, &folders, &ignored);
    for (size_t i = 0; listed && i < folders.count; i++) {
        if (strncmp(folders.items[i], "models--", 8) != 0)
            continue;
        const char *name = folders.items[i] + 8, *dashes = strstr(name, "--");
        if (dashes)
            name = fl_arena_format(&arena, "%.*s/%s", (int)(dashes - name), name, dashes + 2);
        repository repo = describe(name, &settings, &arena);
        if (has_tokenizer(&repo))
            FL_PUSH(*names, fl_strdup(name));
    }
    fl_arena_free(&arena);
}
