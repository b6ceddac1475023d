/* The files that a card's config lists. */
#include <stdlib.h>

#include "dataset/folder/card.h"
#include "dataset/folder/choice.h"
#include "dataset/folder/glob.h"
#include "dataset/folder/listing.h"
#include "dataset/folder/split_names.h"

typedef struct {
    const fl_card *card;
    fl_folder *folder;
    fl_job *job;
    bool is_lenient; /* what is missing is passed by, for a look at every config */
    const char *data_dir;
    /* Each place is listed once, however many patterns start there. */
    fl_intern places;
    FL_VEC(fl_names) listings;
} resolver;

/* NULL on failure. The list is good until the next call. */
static const fl_names *list_once(resolver *r, fl_listing listing, fl_error *err)
{
    fl_arena *arena = &r->folder->arena;
    size_t place =
        fl_intern_add(&r->places, fl_cstr(fl_arena_format(arena, "%zu %d %d %s", listing.depth,
                                                          listing.with_hidden,
                                                          listing.with_reserved, listing.inside)));
    if (place == r->listings.count) {
        FL_ARENA_PUSH(arena, r->listings, (fl_names){0});
        if (fl_path_is_folder(fl_arena_format(arena, "%s/%s", listing.root, listing.inside)) &&
            !fl_list_data(listing, arena, &r->listings.items[place], r->job, err))
            return NULL;
    }
    return &r->listings.items[place];
}

/* The part of the folder that can hold a match. */
static fl_listing place_of(const resolver *r, const char *pattern)
{
    const char *slash = memrchr(pattern, '/', fl_glob_plain(pattern)),
               *rest = slash ? slash + 1 : pattern;
    fl_listing listing = {
        r->folder->root,
        fl_arena_str(&r->folder->arena, (fl_str){pattern, slash ? (size_t)(slash - pattern) : 0})
            .ptr,
        .with_hidden = fl_glob_spells_hidden(rest)};
    listing.with_reserved = fl_names_reserved(pattern);
    for (const char *at = rest; *at; at++)
        listing.depth += *at == '/';
    if (strstr(rest, "**"))
        listing.depth = SIZE_MAX;
    return listing;
}

static bool add_matches(resolver *r, const char *pattern, fl_names *out, fl_error *err)
{
    const fl_names *files = list_once(r, place_of(r, pattern), err);
    if (!files)
        return false;
    size_t plain = fl_glob_plain(pattern), at = 0;
    for (size_t end = files->count; at < end;) {
        size_t middle = at + (end - at) / 2;
        if (strncmp(files->items[middle], pattern, plain) < 0)
            at = middle + 1;
        else
            end = middle;
    }
    fl_names unknown = {0};
    for (; at < files->count && strncmp(files->items[at], pattern, plain) == 0; at++) {
        if (!fl_glob_matches(pattern, files->items[at]))
            continue;
        fl_names *list =
            fl_names_data(files->items[at]) || fl_names_reserved(pattern) ? out : &unknown;
        FL_ARENA_PUSH(&r->folder->arena, *list, files->items[at]);
    }
    fl_pass_over(r->folder, &unknown, FL_UNKNOWN_FORMAT, r->job);
    return true;
}

static bool fail_shape(fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT,
                   "`data_files` must be a path, a list of paths, or a list of entries that each "
                   "have a `split` and a `path`");
}

/* A glob without a match joins `idle`. A file's own name is taken as it is, wildcards and all. */
static bool add_pattern(resolver *r, const cJSON *entry, fl_names *out, fl_names *idle,
                        fl_error *err)
{
    if (!cJSON_IsString(entry))
        return fail_shape(err);
    fl_arena *arena = &r->folder->arena;
    const char *pattern = fl_path_confined(r->data_dir, entry->valuestring, arena, err);
    if (!pattern)
        return false;
    const char *whole = fl_path_in(arena, r->folder->root, pattern);
    if (fl_path_is_file(whole)) {
        FL_ARENA_PUSH(arena, *out, pattern);
        return true;
    }
    if (!pattern[fl_glob_plain(pattern)])
        return fl_path_is_folder(whole)
                   ? fl_fail(err, FL_BAD_INPUT, "`%s` is a folder; write `%s/*` for its files",
                             pattern, pattern)
                   : fl_fail(err, FL_BAD_INPUT,
                             "it lists `%s`, which is missing; fetch it, or name the files that "
                             "you have",
                             pattern);
    if (!fl_glob_is_valid(pattern))
        return fl_fail(err, FL_BAD_INPUT, "in `%s`, `**` must stand alone, as in `data/**/*.csv`",
                       pattern);
    size_t known = out->count;
    if (!add_matches(r, pattern, out, err))
        return false;
    if (out->count == known)
        FL_ARENA_PUSH(arena, *idle, pattern);
    return r->is_lenient ||
           fl_check_shards(r->folder->root,
                           &(fl_names){.items = out->items + known, .count = out->count - known},
                           err);
}

/* `paths` is a pattern or a list of them. */
static bool add_split(resolver *r, const char *name, const cJSON *paths, fl_error *err)
{
    fl_folder *folder = r->folder;
    if (!name || !paths)
        return fail_shape(err);
    for (size_t i = 0; !r->is_lenient && i < folder->splits.count; i++)
        if (strcmp(folder->splits.items[i].name, name) == 0)
            return fl_fail(err, FL_BAD_INPUT,
                           "it lists the split `%s` twice; give one entry a list of paths", name);
    fl_split_files split = {.name = fl_arena_str(&folder->arena, fl_cstr(name)).ptr};
    fl_names idle = {0};
    bool is_list = cJSON_IsArray(paths);
    for (const cJSON *path = is_list ? paths->child : paths; path;
         path = is_list ? path->next : NULL)
        if (!add_pattern(r, path, &split.files, &idle, err) && !r->is_lenient)
            return false;
    FL_ARENA_PUSH(&folder->arena, folder->splits, split);
    if (split.files.count == 0 && !r->is_lenient)
        return fl_fail(err, FL_BAD_INPUT,
                       "no data file matches %s for the split `%s`; fetch the missing files, or "
                       "name those that you have",
                       idle.count ? fl_names_in_brief(&idle, &folder->arena) : "an empty list",
                       name);
    if (idle.count > 0)
        fl_job_warn(r->job, "%s: no data file matches %s, so split `%s` may be incomplete",
                    r->card->configs_file, fl_names_in_brief(&idle, &folder->arena), name);
    return true;
}

static bool add_by_names(resolver *r, fl_error *err)
{
    fl_folder *folder = r->folder;
    const fl_names *files =
        list_once(r, (fl_listing){folder->root, r->data_dir, SIZE_MAX, false, false}, err);
    if (!files)
        return false;
    fl_choose_by_names(folder, files, strlen(r->data_dir) + (*r->data_dir != '\0'), r->job);
    return folder->splits.count > 0
               ? fl_check_split_shards(folder, err)
               : !*r->data_dir || fl_fail(err, FL_BAD_INPUT,
                                          "its data_dir `%s` holds no data files", r->data_dir);
}

static bool add_config(resolver *r, const cJSON *config, fl_error *err)
{
    const char *data_dir = fl_document_text(config, "data_dir");
    const cJSON *files = fl_document_get(config, "data_files"), *entry;
    if (!(r->data_dir = fl_path_confined("", data_dir ? data_dir : "", &r->folder->arena, err)))
        return false;
    if (!files || cJSON_IsNull(files))
        return add_by_names(r, err);
    r->folder->has_patterns = true;
    if (cJSON_IsObject(files))
        return add_split(r, fl_document_text(files, "split"), fl_document_get(files, "path"), err);
    if (!cJSON_IsObject(files->child))
        return add_split(r, "train", files, err);
    cJSON_ArrayForEach(entry, files)
    {
        if (!add_split(r, fl_document_text(entry, "split"), fl_document_get(entry, "path"), err))
            return false;
    }
    return true;
}

bool fl_card_files(const fl_card *card, fl_folder *folder, fl_job *job, fl_error *err)
{
    resolver r = {.card = card, .folder = folder, .job = job};
    folder->has_listed_files = true;
    bool ok = add_config(&r, card->config, err);
    fl_intern_free(&r.places);
    if (!ok && folder->configs.count > 1)
        fl_error_append(err, "this is the subset `%s`, and --config chooses among %s",
                        folder->config, fl_names_in_brief(&folder->configs, &folder->arena));
    return ok || fl_context(err, "%s", card->configs_file);
}

bool fl_card_unlisted(const fl_folder *folder, fl_arena *arena, fl_names *out, fl_job *job,
                      fl_error *err)
{
    fl_folder all = {.root = folder->root};
    fl_card card;
    resolver r = {.card = &card, .folder = &all, .is_lenient = true};
    fl_intern listed = {0};
    bool ok = fl_card_load(all.root, &all.arena, &card, NULL, err);
    const cJSON *config;
    cJSON_ArrayForEach(config, card.configs)
    {
        fl_error ignored; /* whoever opens that config is told */
        if (!(ok = ok && fl_job_check(job, err)))
            break;
        all.splits.count = 0;
        (void)add_config(&r, config, &ignored);
        for (size_t i = 0; i < all.splits.count; i++)
            for (size_t k = 0; k < all.splits.items[i].files.count; k++)
                fl_intern_add(&listed, fl_cstr(all.splits.items[i].files.items[k]));
    }
    const fl_names *files =
        ok ? list_once(&r, (fl_listing){all.root, "", SIZE_MAX, false, false}, err) : NULL;
    for (size_t i = 0; files && i < files->count; i++)
        if (fl_intern_find(&listed, fl_cstr(files->items[i])) == FL_NONE)
            FL_ARENA_PUSH(arena, *out, fl_path_in(arena, all.root, files->items[i]));
    ok = files != NULL;
    fl_intern_free(&listed);
    fl_intern_free(&r.places);
    fl_card_free(&card);
    fl_arena_free(&all.arena);
    return ok;
}
