/* The trees that are open, and the store that answers from them. */
#include "io/remote/remote.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "base/tables/hash.h"
#include "io/remote/range_cache.h"
#include "io/remote/ranges.h"
#include "io/stores/hub_settings.h"

static struct {
    pthread_mutex_t lock;
    FL_VEC(fl_tree *) trees;
    size_t forgotten; /* those before this serve only the files that are open */
} opened = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* A file, or a folder whose files are from `first` up to `end`. */
typedef struct {
    fl_tree *tree;
    fl_remote_file *file;
    size_t first, end;
    size_t skipped; /* the bytes of their names that name the folder */
} place;

static bool find_in(fl_tree *tree, fl_str path, place *out)
{
    fl_str root = fl_cstr(tree->root);
    if (!fl_str_starts(path, root) || (path.len > root.len && path.ptr[root.len] != '/'))
        return false;
    fl_str name = fl_str_from(path, root.len);
    while (fl_str_starts(name, FL_STR("/")))
        name = fl_str_from(name, 1);
    /* "0" is the character after "/". */
    char *exact = fl_str_dup(name), *inside = fl_format("%s/", exact),
         *after = fl_format("%s0", exact);
    *out = (place){tree, fl_tree_file(tree, exact), name.len ? fl_tree_place(tree, inside) : 0,
                   name.len ? fl_tree_place(tree, after) : tree->files.count,
                   name.len + (name.len > 0)};
    /* In a bucket, an empty object may stand for the folder of its name. */
    if (out->file && name.len > 0 && out->file->size == 0 && out->first < out->end)
        out->file = NULL;
    free(exact);
    free(inside);
    free(after);
    return out->file || out->first < out->end || name.len == 0;
}

static fl_str without_end(const char *path)
{
    fl_str bare = fl_cstr(path);
    while (fl_str_ends(bare, FL_STR("/")) || fl_str_ends(bare, FL_STR("/.")))
        bare.len--;
    return bare;
}

static bool find(const char *path, place *out)
{
    bool found = false;
    pthread_mutex_lock(&opened.lock);
    for (size_t i = opened.forgotten; !found && i < opened.trees.count; i++)
        found = find_in(opened.trees.items[i], without_end(path), out);
    pthread_mutex_unlock(&opened.lock);
    return found;
}

static fl_remote_file *find_file(const char *path)
{
    place found;
    return fl_is_url(path) && find(path, &found) ? found.file : NULL;
}

void fl_remote_forget(void)
{
    pthread_mutex_lock(&opened.lock);
    opened.forgotten = opened.trees.count;
    pthread_mutex_unlock(&opened.lock);
}

/* While a folder's card is fetched, so is the footer that is likeliest to be wanted next. */
static void start_early(fl_tree *tree)
{
    fl_remote_file *card = fl_tree_file(tree, "README.md"), *first = NULL;
    for (size_t i = tree->files.count; card && i-- > 0;) {
        fl_remote_file *file = tree->files.items[i];
        if (fl_str_is(fl_path_format(file->name), "parquet") &&
            (!first || strstr(file->name, "train") || !strstr(first->name, "train")))
            first = file;
    }
    if (first)
        fl_ranges_open(first);
}

static bool list(const char *path, fl_job *job, fl_error *err)
{
    fl_tree *tree = FL_NEW(fl_tree);
    tree->protocol = fl_is_web_url(path) ? &fl_web_protocol
                     : path[0] == 's'    ? &fl_s3_protocol
                                         : &fl_hub_protocol;
    tree->silence = fl_hub_settings_read(&tree->arena).download_silence;
    fl_job_report(job, "listing", -1, 0);
    bool ok = tree->protocol->list(tree, path, job, err);
    fl_tree_sort(tree);
    pthread_mutex_lock(&opened.lock);
    /* One that failed is kept too, with nothing in it, since it may own fetched bytes. */
    tree->root = ok ? tree->root : "-";
    FL_PUSH(opened.trees, tree);
    pthread_mutex_unlock(&opened.lock);
    if (ok && fl_str_is(without_end(path), tree->root))
        start_early(tree);
    return ok;
}

/* The archive that a path goes on into, which the caller frees; or NULL. */
static char *holder_of(const char *path)
{
    fl_str archive = fl_archive_in(path);
    return archive.len ? fl_str_dup(archive) : NULL;
}

static bool open_path(const char *path, fl_job *job, fl_error *err)
{
    char *holder = holder_of(path);
    place found;
    bool ok = find(path, &found) || (holder && find_file(holder));
    if (!ok && list(path, job, err))
        ok = find(path, &found) || (holder && find_file(holder)) ||
             fl_fail(err, FL_BAD_INPUT, "there is no such file or folder; check the path");
    fl_error of_holder;
    if (!ok && holder && err->status == FL_BAD_INPUT)
        ok = list(holder, job, &of_holder) && find_file(holder);
    free(holder);
    return ok || fl_context(err, "%s", path);
}

typedef struct {
    const char *const *paths;
    size_t count;
    fl_job *job;
} opening;

static bool open_next(void *context, void *local, size_t index, bool *past_end, fl_error *err)
{
    (void)local;
    const opening *all = context;
    return (*past_end = index >= all->count) || !fl_is_url(all->paths[index]) ||
           open_path(all->paths[index], all->job, err);
}

bool fl_remote_open(const char *const *paths, size_t count, fl_job *job, fl_error *err)
{
    size_t urls = 0;
    bool has_hub = false;
    for (size_t i = 0; i < count; i++) {
        urls += fl_is_url(paths[i]);
        has_hub |= strncmp(paths[i], "hf://", 5) == 0;
    }
    /* One listing of the hub may serve the paths after it, all at one commit. */
    return urls == 0 ||
           (fl_range_cache_limit(&(uint64_t){0}, err) &&
            fl_parallel_run(&(fl_parallel){&(opening){paths, count, job}, .work = open_next},
                            urls == 1 || has_hub ? NULL : fl_remote_job(), err));
}

void fl_remote_chain(const char *const *paths, size_t count)
{
    fl_remote_file *before = NULL;
    for (size_t i = 0; i < count; i++) {
        fl_remote_file *file = find_file(paths[i]);
        if (before)
            fl_ranges_chain(before, file);
        before = file;
    }
}

bool fl_remote_check(const char *path, fl_error *err)
{
    fl_remote_file *file = find_file(path);
    return !file || fl_ranges_check(file, err);
}

uint64_t fl_remote_unfetched(const char *path)
{
    fl_remote_file *file = find_file(path);
    return file ? fl_ranges_unfetched(file) : 0;
}

static char *digest_versions(const place *folder)
{
    fl_sha256 hash;
    fl_sha256_start(&hash);
    for (size_t i = folder->first; i < folder->end; i++) {
        const fl_remote_file *file = folder->tree->files.items[i];
        if (!file->version)
            return NULL;
        char *line = fl_format("%s\n%s\n", file->name + folder->skipped, file->version);
        fl_sha256_add(&hash, fl_cstr(line));
        free(line);
    }
    return fl_format("sha256:%s", fl_sha256_finish(&hash).hex);
}

static bool find_holder(const char *path, place *out)
{
    char *holder = holder_of(path);
    bool found = find(path, out) || (holder && find(holder, out));
    free(holder);
    return found;
}

char *fl_remote_version(const char *path)
{
    place found;
    if (!fl_is_url(path) || !find_holder(path, &found))
        return NULL;
    const char *version = found.tree->commit ? found.tree->commit
                          : found.file       ? found.file->version
                                             : NULL;
    return version ? fl_strdup(version) : found.file ? NULL : digest_versions(&found);
}

static char *at_commit(const char *path, const char *commit)
{
    fl_arena arena = {0};
    fl_hub_address address;
    fl_error not_on_hub;
    char *made = commit && fl_hub_address_read(path, &arena, &address, &not_on_hub)
                     ? fl_format(FL_HUB_PREFIX "%s@%s%s%s", address.name, commit,
                                 *address.path ? "/" : "", address.path)
                     : fl_strdup(path);
    fl_arena_free(&arena);
    return made;
}

char *fl_remote_path_at(const char *path, const char *version)
{
    char *present = fl_remote_version(path),
         *made =
             at_commit(path, present && version && strcmp(present, version) == 0 ? NULL : version);
    free(present);
    return made;
}

char *fl_remote_lasting_path(const char *path)
{
    char *version = fl_remote_version(path), *made = at_commit(path, version);
    free(version);
    return made;
}

static bool find_stamped(const char *path, place *found, fl_stamp *out, fl_error *err)
{
    if (!find(path, found))
        return fl_fail(err, FL_SYSTEM, "No such file or directory");
    const fl_remote_file *file = found->file;
    *out = (fl_stamp){.is_file = file != NULL,
                      .is_folder = !file,
                      .device = UINT64_MAX,
                      .inode = fl_bytes_hash(without_end(path)),
                      .size = file ? file->size : 0,
                      .modified.tv_sec =
                          (time_t)(fl_bytes_hash(fl_cstr(file ? file->version : NULL)) >> 2)};
    return true;
}

static bool stat_path(const char *path, fl_stamp *out, fl_error *err)
{
    return find_stamped(path, &(place){0}, out, err);
}

static bool list_folder(const char *path, fl_entry_visitor *visit, void *context, fl_error *err)
{
    place found;
    if (!find_stamped(path, &found, &(fl_stamp){0}, err))
        return false;
    if (found.file)
        return fl_fail(err, FL_SYSTEM, "Not a directory");
    fl_str last_folder = {0};
    for (size_t i = found.first; i < found.end; i++) {
        const char *rest = found.tree->files.items[i]->name + found.skipped;
        fl_str name = {rest, strcspn(rest, "/")};
        bool is_folder = rest[name.len] == '/';
        if (name.len == 0 || fl_str_is(name, ".") || fl_str_is(name, "..") ||
            (is_folder && fl_str_eq(name, last_folder)))
            continue;
        last_folder = is_folder ? name : last_folder;
        char *text = fl_str_dup(name);
        visit(context, &(fl_store_entry){text, !is_folder, is_folder, false});
        free(text);
    }
    return true;
}

static void *open_file(const char *path, fl_stamp *out, fl_error *err)
{
    place found;
    if (!find_stamped(path, &found, out, err))
        return NULL;
    if (found.file && found.file->warning)
        fl_job_warn(fl_remote_job(), "%s", found.file->warning);
    if (found.file)
        fl_ranges_open(found.file);
    return found.file ? (void *)found.file : found.tree; /* a folder is never read */
}

static bool read_file(void *file, uint64_t offset, void *bytes, size_t len, size_t *got,
                      fl_error *err)
{
    return fl_ranges_read(file, offset, bytes, len, got, err);
}

static void expect(void *file, fl_byte_range *ranges, size_t count)
{
    fl_ranges_expect(file, ranges, count);
}

static void close_file(void *file)
{
    (void)file;
}

const fl_store_type fl_remote_store = {stat_path, list_folder, open_file,
                                       read_file, close_file,  expect};
