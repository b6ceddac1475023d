#include "io/remote/tree.h"

#include <stdlib.h>

#include "base/number.h"
#include "io/remote/range_cache.h"

#define MOST_FILES 2000000
#define LISTING "listing.json"

bool fl_tree_add(fl_tree *tree, fl_str name, uint64_t size, fl_str version, fl_error *err)
{
    if (tree->files.count == MOST_FILES)
        return fl_fail(err, FL_BAD_INPUT,
                       "it has more files than the limit of %s; name a subfolder",
                       fl_grouped(MOST_FILES).text);
    fl_remote_file *file = FL_ARENA_NEW(&tree->arena, fl_remote_file);
    *file = (fl_remote_file){fl_arena_str(&tree->arena, name).ptr, size,
                             version.len ? fl_arena_str(&tree->arena, version).ptr : NULL,
                             .tree = tree};
    FL_ARENA_PUSH(&tree->arena, tree->files, file);
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(fl_remote_file *const *)a)->name, (*(fl_remote_file *const *)b)->name);
}

void fl_tree_sort(fl_tree *tree)
{
    if (tree->files.count > 1)
        qsort(tree->files.items, tree->files.count, sizeof(fl_remote_file *), compare_names);
}

size_t fl_tree_place(const fl_tree *tree, const char *name)
{
    size_t first = 0;
    for (size_t end = tree->files.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(tree->files.items[middle]->name, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

fl_remote_file *fl_tree_file(const fl_tree *tree, const char *name)
{
    size_t place = fl_tree_place(tree, name);
    return place < tree->files.count && strcmp(tree->files.items[place]->name, name) == 0
               ? tree->files.items[place]
               : NULL;
}

void fl_tree_set_key(fl_tree *tree, const char *place, const char *version)
{
    char *both = fl_format("%s\n%s", place, version);
    tree->key = fl_arena_format(&tree->arena, "%.32s", fl_sha256_of(fl_cstr(both)).hex);
    free(both);
}

bool fl_tree_is_remembered(const fl_tree *tree)
{
    char *path = fl_range_cache_path(tree->key, LISTING);
    bool found = fl_path_is_file(path);
    free(path);
    return found;
}

void fl_tree_remember(const fl_tree *tree)
{
    cJSON *listing = cJSON_CreateArray();
    for (size_t i = 0; i < tree->files.count; i++) {
        const fl_remote_file *file = tree->files.items[i];
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(listing, entry);
        cJSON_AddStringToObject(entry, "name", file->name);
        fl_document_add_count(entry, "size", file->size);
        cJSON_AddStringToObject(entry, "version", file->version ? file->version : "");
    }
    fl_buf text = {0};
    fl_document_write(listing, &text);
    fl_range_cache_put(tree->key, LISTING, fl_buf_view(&text));
    fl_buf_free(&text);
    cJSON_Delete(listing);
}

bool fl_tree_recall(fl_tree *tree)
{
    char *path = fl_range_cache_path(tree->key, LISTING);
    fl_error ignored;
    cJSON *listing = fl_document_load_own(path, &ignored);
    bool ok = cJSON_IsArray(listing);
    tree->files.count = 0;
    for (const cJSON *entry = ok ? listing->child : NULL; ok && entry; entry = entry->next) {
        double size = cJSON_GetNumberValue(fl_document_get(entry, "size"));
        ok = size >= 0 && size < 0x1p62 &&
             fl_tree_add(tree, fl_cstr(fl_document_text(entry, "name")), (uint64_t)size,
                         fl_cstr(fl_document_text(entry, "version")), &ignored);
    }
    tree->files.count = ok ? tree->files.count : 0;
    cJSON_Delete(listing);
    free(path);
    return ok;
}

bool fl_tree_fall_back(fl_tree *tree, long status, const char *path, fl_job *job,
                       const fl_error *err)
{
    if (err->status == FL_CANCELLED || !fl_status_is_down(status) || !fl_tree_recall(tree))
        return false;
    fl_job_warn(job, "%s: the cached copy is used, unchecked: %s", path, err->message);
    return true;
}
