#include "io/remote/hub_listing.h"

#include "io/remote/address.h"

#define FORMAT_VERSION 1
#define DEEPEST 64

static void copy_member(cJSON *to, const char *name, const cJSON *from, const char *key)
{
    if (fl_document_get(from, key))
        cJSON_AddItemToObject(to, name, cJSON_Duplicate(fl_document_get(from, key), false));
}

bool fl_hub_listing_add(cJSON *files, fl_str page, fl_error *err)
{
    cJSON *listing = fl_document_parse(page, "the hub's list of files", err);
    bool ok = listing && (cJSON_IsArray(listing) ||
                          fl_fail(err, FL_SYSTEM, "the hub's list of files is no list; try again"));
    for (const cJSON *entry = ok ? listing->child : NULL; entry; entry = entry->next) {
        const char *path = fl_document_text(entry, "path");
        if (!path || !fl_document_text(entry, "type")) {
            ok = fl_fail(
                err, FL_SYSTEM,
                "the hub's list of files has one without a path; check HF_ENDPOINT and any proxy");
            break;
        }
        if (!fl_str_is(FL_STR("file"), fl_document_text(entry, "type")))
            continue;
        cJSON *file = cJSON_AddObjectToObject(files, path);
        copy_member(file, "size", entry, "size");
        copy_member(file, "blob_id", entry, "oid");
        copy_member(file, "lfs_sha256", fl_document_get(entry, "lfs"), "oid");
        copy_member(file, "lfs_size", fl_document_get(entry, "lfs"), "size");
        copy_member(file, "xet_hash", entry, "xetHash");
    }
    cJSON_Delete(listing);
    return ok;
}

static bool stays_inside(const char *path)
{
    for (fl_str rest = fl_cstr(path), name; fl_str_next(&rest, '/', &name);)
        if (name.len == 0 || fl_str_is(name, ".") || fl_str_is(name, ".."))
            return false;
    return true;
}

bool fl_hub_listing_read(fl_tree *tree, const cJSON *files, fl_error *err)
{
    fl_str inside = fl_cstr(tree->inside);
    tree->files.count = 0;
    for (const cJSON *file = files->child; file; file = file->next) {
        fl_str path = fl_cstr(file->string), tag = fl_cstr(fl_document_text(file, "lfs_sha256"));
        double size = cJSON_GetNumberValue(fl_document_get(file, tag.len ? "lfs_size" : "size"));
        tag = tag.len ? tag : fl_cstr(fl_document_text(file, "blob_id"));
        if (!stays_inside(path.ptr) || !(size >= 0 && size < 0x1p53))
            return fl_fail(err, FL_BAD_INPUT,
                           "the hub lists `%s`, which is no path of a file with a size", path.ptr);
        if (fl_str_starts(path, inside) &&
            !fl_tree_add(tree, fl_str_from(path, inside.len), (uint64_t)size,
                         fl_is_plain_word(tag) ? tag : FL_STR(""), err))
            return false;
    }
    return true;
}

bool fl_hub_listing_load(fl_tree *tree, const fl_hub_cache *cache)
{
    fl_error ignored;
    cJSON *saved = fl_document_load(fl_hub_cache_tree(cache, tree->commit), &ignored);
    bool ok = cJSON_GetNumberValue(fl_document_get(saved, "format_version")) == FORMAT_VERSION &&
              cJSON_IsObject(fl_document_get(saved, "files")) &&
              fl_hub_listing_read(tree, fl_document_get(saved, "files"), &ignored);
    cJSON_Delete(saved);
    return ok;
}

void fl_hub_listing_save(const fl_hub_cache *cache, const char *commit, cJSON *files)
{
    cJSON *saved = cJSON_CreateObject();
    fl_buf text = {0};
    cJSON_AddNumberToObject(saved, "format_version", FORMAT_VERSION);
    cJSON_AddItemReferenceToObject(saved, "files", files);
    fl_document_write(saved, &text);
    fl_hub_cache_note_tree(cache, commit, fl_buf_cstr(&text));
    fl_buf_free(&text);
    cJSON_Delete(saved);
}

static bool walk(fl_tree *tree, const char *folder, const char *prefix, int depth, fl_error *err)
{
    fl_names names = {0};
    bool ok = depth > DEEPEST || !fl_path_is_folder(folder) ||
              fl_folder_list(folder, &tree->arena, &names, err);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *path = fl_path_in(&tree->arena, folder, names.items[i]),
                   *name = fl_arena_format(&tree->arena, "%s%s", prefix, names.items[i]);
        fl_stamp stamp;
        ok = (fl_path_stamp(path, &stamp, err) || fl_context(err, "%s", path)) &&
             (stamp.is_folder
                  ? walk(tree, path, fl_arena_format(&tree->arena, "%s/", name), depth + 1, err)
                  : fl_tree_add(tree, fl_cstr(name), stamp.size, FL_STR(""), err));
    }
    return ok;
}

bool fl_hub_listing_of_snapshot(fl_tree *tree, const char *folder, fl_error *err)
{
    tree->files.count = 0;
    return walk(tree, folder, "", 0, err);
}
