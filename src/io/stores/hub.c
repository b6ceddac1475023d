#include "io/stores/hub.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/file.h"
#include "io/output.h"
#include "io/stores/download.h"

/* The cache holds, for each model, blobs/ETAG, snapshots/COMMIT/FILE as links to them,
 * refs/REVISION with a commit, and .no_exist/COMMIT/FILE for what the hub is known to lack. */
typedef struct {
    const char *name, *revision, *folder;
    const char *commit; /* NULL until known */
    fl_arena arena;
} repository;

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *home_folder(fl_arena *arena)
{
    const char *cache = setting("XDG_CACHE_HOME")
                            ? setting("XDG_CACHE_HOME")
                            : fl_path_in(arena, setting("HOME") ? setting("HOME") : ".", ".cache");
    return setting("HF_HOME") ? setting("HF_HOME") : fl_path_in(arena, cache, "huggingface");
}

static const char *cache_folder(fl_arena *arena)
{
    const char *named =
        setting("HF_HUB_CACHE") ? setting("HF_HUB_CACHE") : setting("HUGGINGFACE_HUB_CACHE");
    return named ? named : fl_path_in(arena, home_folder(arena), "hub");
}

/* Safe in a path and in a URL. */
static bool is_word(fl_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!fl_is_letter(text.ptr[i]) && !fl_is_digit(text.ptr[i]) &&
            !(i > 0 && memchr("._-", text.ptr[i], 3)))
            return false;
    return text.len > 0 && text.len <= 96;
}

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
        if (!is_word(part))
            return false;
    while (fl_str_next(&rest, '/', &part))
        if (!is_word(part))
            return false;
    return parts <= 2;
}

/* The trimmed text of a small file, or NULL. */
static const char *read_line(const char *path, fl_arena *arena)
{
    fl_buf text = {0};
    fl_error ignored;
    const char *line = fl_file_read_text(path, &text, &ignored)
                           ? fl_arena_str(arena, fl_str_trim(fl_buf_view(&text))).ptr
                           : NULL;
    fl_buf_free(&text);
    return line && *line ? line : NULL;
}

static void open_repository(repository *repo, const char *model)
{
    const char *at = strchr(model, '@');
    repo->name =
        fl_arena_str(&repo->arena, (fl_str){model, at ? (size_t)(at - model) : strlen(model)}).ptr;
    repo->revision = at ? at + 1 : "main";
    const char *slash = strchr(repo->name, '/');
    repo->folder = fl_arena_format(&repo->arena, "%s/models--%.*s%s%s", cache_folder(&repo->arena),
                                   slash ? (int)(slash - repo->name) : 0, repo->name,
                                   slash ? "--" : "", slash ? slash + 1 : repo->name);
    bool is_commit =
        strlen(repo->revision) == 40 && strspn(repo->revision, "0123456789abcdef") == 40;
    repo->commit =
        is_commit
            ? repo->revision
            : read_line(fl_arena_format(&repo->arena, "%s/refs/%s", repo->folder, repo->revision),
                        &repo->arena);
}

static const char *cached_path(repository *repo, const char *part, const char *file)
{
    return fl_arena_format(&repo->arena, "%s/%s/%s/%s", repo->folder, part, repo->commit, file);
}

static const char *file_url(repository *repo, const char *file)
{
    fl_str endpoint =
        fl_cstr(setting("HF_ENDPOINT") ? setting("HF_ENDPOINT") : "https://huggingface.co");
    fl_buf url = {0};
    fl_buf_printf(&url, "%.*s/%s/resolve/",
                  (int)(endpoint.len - fl_str_ends(endpoint, FL_STR("/"))), endpoint.ptr,
                  repo->name);
    for (const char *c = repo->commit ? repo->commit : repo->revision; *c; c++)
        fl_buf_printf(&url, *c == '/' ? "%%%02X" : "%c", *c);
    fl_buf_printf(&url, "/%s", file);
    return fl_arena_take(&repo->arena, &url).ptr;
}

static const char *find_token(fl_arena *arena)
{
    const char *token =
        setting("HF_TOKEN") ? setting("HF_TOKEN") : setting("HUGGING_FACE_HUB_TOKEN");
    return token ? fl_arena_str(arena, fl_str_trim(fl_cstr(token))).ptr
                 : read_line(setting("HF_TOKEN_PATH")
                                 ? setting("HF_TOKEN_PATH")
                                 : fl_path_in(arena, home_folder(arena), "token"),
                             arena);
}

static bool store(repository *repo, const char *file, const fl_response *response, fl_error *err)
{
    fl_str commit = fl_response_header(response, "X-Repo-Commit", false),
           tag = fl_response_header(response, "X-Linked-Etag", false);
    tag = tag.len ? tag : fl_response_header(response, "ETag", true);
    tag = fl_str_from(tag, fl_str_starts(tag, FL_STR("W/")) ? 2 : 0);
    tag = tag.len > 1 && tag.ptr[0] == '"' ? fl_str_slice(tag, 1, tag.len - 1) : tag;
    fl_digest digest = fl_sha256_of(fl_buf_view(&response->body));
    if (!is_word(commit))
        return fl_fail(err, FL_SYSTEM,
                       "the answer names no commit, so it is not from a model hub; check "
                       "HF_ENDPOINT and any proxy");
    if (tag.len == 64 && strspn(tag.ptr, "0123456789abcdef") == 64 && !fl_str_is(tag, digest.hex))
        return fl_fail(err, FL_SYSTEM,
                       "the download does not have the hash that the hub gave; try again");
    tag = is_word(tag) ? tag : fl_cstr(digest.hex);
    bool is_new = !repo->commit;
    repo->commit = fl_arena_str(&repo->arena, commit).ptr;
    const char *link = cached_path(repo, "snapshots", file);
    if (!fl_file_write(
            fl_arena_format(&repo->arena, "%s/blobs/%.*s", repo->folder, FL_STR_ARG(tag)),
            fl_buf_view(&response->body), true, err) ||
        !fl_folder_make(cached_path(repo, "snapshots", ""), err))
        return false;
    if (symlink(fl_arena_format(&repo->arena, "../../blobs/%.*s", FL_STR_ARG(tag)), link) != 0 &&
        errno != EEXIST)
        return fl_fail_errno(err, "%s", link);
    return !is_new ||
           fl_file_write(fl_arena_format(&repo->arena, "%s/refs/%s", repo->folder, repo->revision),
                         commit, true, err);
}

static bool fetch(repository *repo, const char *file, fl_job *job, fl_error *err)
{
    fl_response response = {0};
    const char *token = find_token(&repo->arena);
    /* As in huggingface_hub, the commit and the tag are those of a HEAD request: a mirror may leave
     * them out of its answer to GET. The first of each header counts, so both go in one response.
     */
    bool ok = fl_download(file_url(repo, file), true, token, job, &response, err) &&
              (response.status != 200 ||
               fl_download(file_url(repo, file), false, token, job, &response, err));
    fl_str code = fl_response_header(&response, "X-Error-Code", true);
    if (ok && response.status == 200)
        ok = store(repo, file, &response, err);
    else if (ok && fl_str_is(code, "RevisionNotFound"))
        ok = fl_fail(err, FL_BAD_INPUT, "the model has no revision `%s`", repo->revision);
    else if (ok && fl_str_is(code, "GatedRepo"))
        ok = fl_fail(err, FL_BAD_INPUT,
                     "the model is gated; accept its terms on its page, and set HF_TOKEN");
    else if (ok &&
             (response.status == 401 || response.status == 403 || fl_str_is(code, "RepoNotFound")))
        ok = fl_fail(err, FL_BAD_INPUT,
                     "there is no such file, and the hub has no such model or keeps it private "
                     "(HTTP %ld); check the name, or set HF_TOKEN",
                     response.status);
    else if (ok && response.status != 404)
        ok = fl_fail(err, FL_SYSTEM, "the hub answered HTTP %ld; try again later", response.status);
    else if (ok && repo->commit)
        ok = fl_file_write(cached_path(repo, ".no_exist", file), FL_STR(""), true, err);
    fl_response_free(&response);
    return ok;
}

bool fl_model_file(const char *model, const char *file, fl_job *job, char **path, fl_error *err)
{
    repository repo = {0};
    const char *found = NULL;
    bool ok = true;
    if (fl_path_is_folder(model)) {
        found = fl_path_in(&repo.arena, model, file);
    } else {
        open_repository(&repo, model);
        bool known = repo.commit && (fl_path_exists(cached_path(&repo, "snapshots", file)) ||
                                     fl_path_exists(cached_path(&repo, ".no_exist", file)));
        bool offline =
            fl_str_word_index("1 on yes true", fl_cstr(setting("HF_HUB_OFFLINE"))) != FL_NONE;
        if (offline && !repo.commit)
            ok = fl_fail(err, FL_BAD_INPUT,
                         "it is no file, the cache lacks it, and HF_HUB_OFFLINE is set");
        else if (!known && !offline)
            ok = fetch(&repo, file, job, err);
        found = ok && repo.commit ? cached_path(&repo, "snapshots", file) : NULL;
    }
    *path = found && fl_path_exists(found) ? fl_strdup(found) : NULL;
    fl_arena_free(&repo.arena);
    return ok || fl_context(err, "%s", model);
}

void fl_cached_models(fl_model_names *names)
{
    repository repo = {0};
    fl_names folders = {0};
    fl_error ignored;
    bool listed = fl_folder_list(cache_folder(&repo.arena), &repo.arena, &folders, &ignored);
    for (size_t i = 0; listed && i < folders.count; i++) {
        if (strncmp(folders.items[i], "models--", 8) != 0)
            continue;
        const char *name = folders.items[i] + 8, *dashes = strstr(name, "--");
        name = dashes
                   ? fl_arena_format(&repo.arena, "%.*s/%s", (int)(dashes - name), name, dashes + 2)
                   : name;
        open_repository(&repo, name);
        if (repo.commit && (fl_path_exists(cached_path(&repo, "snapshots", "tokenizer.json")) ||
                            fl_path_exists(cached_path(&repo, "snapshots", "vocab.txt"))))
            FL_PUSH(*names, fl_strdup(name));
    }
    fl_arena_free(&repo.arena);
}
