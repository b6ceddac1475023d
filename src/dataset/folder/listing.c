#include "dataset/folder/listing.h"

#include <stdlib.h>

#include "dataset/folder/export_names.h"
#include "formats/reader.h"
#include "io/stores/store.h"

static bool is_named(const char *path, const char *names)
{
    return fl_str_word_index(names, fl_path_name(path)) != FL_NONE;
}

/* Excel's lock on an open workbook starts with `~$`, and a review's edits are no rows. */
bool fl_names_reserved(const char *path)
{
    return is_named(path, "config.json dataset_info.json dataset_infos.json dataset_dict.json "
                          "dummy_data.zip") ||
           fl_str_starts(fl_path_name(path), FL_STR("~$")) ||
           fl_str_ends(fl_path_name(path), FL_STR(".patch.jsonl"));
}

bool fl_names_data(const char *path)
{
    fl_str packing = fl_path_packing(path);
    return !fl_names_reserved(path) &&
           (fl_reader_for_path(path) || fl_str_is_nocase(packing, "zip") ||
            (packing.len > 0 && fl_path_format(path).len == 0));
}

bool fl_names_side_file(const char *path)
{
    fl_str name = fl_path_name(path);
    return is_named(path, FL_MANIFEST_FILE " " FL_ASSIGNMENTS_FILE) ||
           is_named(path, "state.json info.json excluded.jsonl "
                          "readme.txt license.txt requirements.txt vocab.txt merges.txt vocab.json "
                          "tokenizer.json tokenizer_config.json special_tokens_map.json") ||
           (fl_str_starts(name, FL_STR("cache-")) && fl_str_ends(name, FL_STR(".arrow")));
}

bool fl_names_metadata(const char *path)
{
    return is_named(path, "metadata.csv metadata.jsonl metadata.parquet");
}

/* Also `train.jsonl.part2`, which is not read but must be named. */
static bool hints_at_data(const char *name)
{
    bool found = fl_names_data(name);
    for (size_t end = strlen(name); !found && !fl_names_reserved(name) && end-- > 0;) {
        if (name[end] == '.') {
            char *start = fl_str_dup((fl_str){name, end});
            found = fl_reader_for_path(start);
            free(start);
        }
    }
    return found;
}

bool fl_folder_has(const char *folder, const char *name)
{
    char *path = fl_path_join(folder, name);
    bool exists = fl_path_exists(path);
    free(path);
    return exists;
}

bool fl_folder_awaits_merge(const char *folder)
{
    return fl_folder_has(folder, FL_PLAN_FILE) && fl_folder_has(folder, FL_RECIPE_FILE) &&
           !fl_folder_has(folder, FL_MANIFEST_FILE);
}

typedef struct {
    const char *path; /* relative to the root */
    size_t depth;
} pending_folder;

typedef struct {
    fl_listing listing;
    fl_arena *arena;
    fl_names *out;
    /* Links wait until no real folder is left, so a folder is listed under its own name. */
    FL_VEC(pending_folder) folders, links;
    fl_intern seen;    /* device and inode */
    pending_folder at; /* the folder that is being listed */
    bool is_new;
} walk;

static bool is_new_folder(walk *w, const char *path)
{
    fl_stamp stamp;
    fl_error ignored;
    if (!fl_path_stamp(path, &stamp, &ignored))
        return false;
    const uint64_t identity[] = {stamp.device, stamp.inode};
    return fl_intern_is_new(&w->seen, (fl_str){(const char *)identity, sizeof identity});
}

static void add_entry(void *context, const fl_store_entry *entry)
{
    walk *w = context;
    pending_folder folder = w->at;
    const char *name = entry->name;
    if (!w->is_new || (name[0] == '.' && !w->listing.with_hidden))
        return;
    /* A broken link counts as a file, so that opening it names what is missing. */
    bool is_data = entry->is_file &&
                   (hints_at_data(name) || (w->listing.with_reserved && fl_names_reserved(name)));
    if (!is_data && (!entry->is_folder || folder.depth == w->listing.depth ||
                     (strncmp(name, "__", 2) == 0 && !w->listing.with_hidden)))
        return;
    pending_folder found = {
        fl_arena_format(w->arena, "%s%s%s", folder.path, *folder.path ? "/" : "", name),
        folder.depth + 1};
    if (is_data)
        FL_ARENA_PUSH(w->arena, *w->out, found.path);
    else if (entry->is_link)
        FL_PUSH(w->links, found);
    else
        FL_PUSH(w->folders, found);
}

/* Only the first folder must be readable: a disk's `lost+found` is not. */
static bool list_folder(walk *w, pending_folder folder, fl_job *job, fl_error *err)
{
    const char *path = fl_path_in(w->arena, w->listing.root, folder.path);
    w->at = folder;
    w->is_new = folder.depth == 0 || is_new_folder(w, path);
    if (!fl_store_for(path)->list(*path ? path : ".", add_entry, w, err)) {
        fl_error_prepend(err, "%s: cannot read the folder", path);
        if (folder.depth > 0)
            fl_job_warn(job, "%s; it is left out", err->message);
        return folder.depth > 0;
    }
    if (!w->is_new)
        fl_job_warn(job, "%s is left out: it links to a folder that is already read, or lies above",
                    path);
    return fl_job_check(job, err);
}

/* Also compares two pending folders, which start with their paths. */
static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void fl_names_sort(fl_names *names)
{
    if (names->count < 2)
        return;
    qsort(names->items, names->count, sizeof *names->items, compare_paths);
    size_t kept = 1;
    for (size_t i = 1; i < names->count; i++)
        if (strcmp(names->items[i], names->items[kept - 1]) != 0)
            names->items[kept++] = names->items[i];
    names->count = kept;
}

bool fl_list_data(fl_listing listing, fl_arena *arena, fl_names *out, fl_job *job, fl_error *err)
{
    walk w = {.listing = listing, .arena = arena, .out = out};
    const char *above = fl_path_in(arena, listing.root, *listing.inside ? listing.inside : ".");
    while (is_new_folder(&w, above))
        above = fl_path_in(arena, above, "..");
    FL_PUSH(w.folders, (pending_folder){listing.inside, 0});
    bool ok = true;
    for (size_t next_link = 0, sorted = 0; ok && (w.folders.count || next_link < w.links.count);) {
        if (w.folders.count == 0 && sorted < w.links.count) {
            qsort(w.links.items + sorted, w.links.count - sorted, sizeof *w.links.items,
                  compare_paths);
            sorted = w.links.count;
        }
        ok = list_folder(
            &w, w.folders.count ? w.folders.items[--w.folders.count] : w.links.items[next_link++],
            job, err);
    }
    fl_names_sort(out);
    free(w.folders.items);
    free(w.links.items);
    fl_intern_free(&w.seen);
    return ok;
}

const char *fl_path_confined(const char *base, const char *path, fl_arena *arena, fl_error *err)
{
    bool is_inside = path[0] != '/' && !strstr(path, "://");
    fl_buf plain = {0};
    fl_buf_text(&plain, base);
    for (fl_str rest = fl_cstr(path), name; is_inside && fl_str_next(&rest, '/', &name);) {
        if (fl_str_is(name, "..")) {
            is_inside = plain.len > 0;
            while (plain.len > 0 && plain.data[--plain.len] != '/') {
            }
        } else if (name.len > 0 && !fl_str_is(name, ".")) {
            fl_buf_text(&plain, plain.len ? "/" : "");
            fl_buf_str(&plain, name);
        }
    }
    const char *confined = fl_arena_take(arena, &plain).ptr;
    if (!is_inside)
        fl_error_set(err, FL_BAD_INPUT,
                     "`%s` is outside the folder, and is not followed; name that source yourself",
                     path);
    return is_inside ? confined : NULL;
}
