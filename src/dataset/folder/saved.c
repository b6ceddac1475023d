#include "dataset/folder/saved.h"

#include <stdlib.h>

#include "dataset/folder/choice.h"
#include "dataset/folder/listing.h"
#include "dataset/folder/split_names.h"
#include "formats/features.h"

bool fl_is_saved(const char *path)
{
    return fl_folder_has(path, "dataset_dict.json") ||
           (fl_folder_has(path, "state.json") && fl_folder_has(path, "dataset_info.json"));
}

/* `inside` is a folder relative to the root, or "". */
static const char *file_in(fl_folder *folder, const char *inside, const char *name)
{
    return fl_path_in(&folder->arena, folder->root,
                      *inside ? fl_path_in(&folder->arena, inside, name) : name);
}

/* The Arrow files hold their features too, so a missing dataset_info.json loses nothing. */
static void read_features(fl_folder *folder, const char *inside, fl_split_files *split)
{
    fl_buf json = {0};
    fl_error ignored;
    split->declared.features_file = file_in(folder, inside, "dataset_info.json");
    if (fl_file_read(split->declared.features_file, &json, &ignored))
        split->declared.features = fl_features_parse(fl_buf_view(&json), &folder->arena);
    fl_buf_free(&json);
}

/* `name` is NULL for a split that was saved alone. One without rows may have no file. */
static bool read_split(fl_folder *folder, const char *inside, const char *name, fl_error *err)
{
    const char *path = file_in(folder, inside, "state.json");
    cJSON *state = fl_document_load(path, err);
    name = name ? name : fl_document_text(state, "_split");
    fl_split_files split = {.name =
                                fl_arena_str(&folder->arena, fl_cstr(name ? name : "train")).ptr};
    bool ok = state != NULL;
    const cJSON *entry;
    cJSON_ArrayForEach(entry, fl_document_get(state, "_data_files"))
    {
        const char *file = fl_document_text(entry, "filename");
        if (!ok || !file)
            continue;
        ok = (file = fl_path_confined(inside, file, &folder->arena, err)) ||
             fl_context(err, "%s", path);
        FL_ARENA_PUSH(&folder->arena, split.files, file);
    }
    read_features(folder, inside, &split);
    if (split.files.count > 0)
        FL_ARENA_PUSH(&folder->arena, folder->splits, split);
    cJSON_Delete(state);
    return ok;
}

bool fl_read_saved(fl_folder *folder, fl_error *err)
{
    const char *path = file_in(folder, "", "dataset_dict.json");
    if (!fl_path_exists(path))
        return read_split(folder, "", NULL, err);
    cJSON *dict = fl_document_load(path, err);
    bool ok = dict != NULL;
    const cJSON *split;
    cJSON_ArrayForEach(split, fl_document_get(dict, "splits"))
    {
        if (!ok || !cJSON_IsString(split))
            continue;
        const char *inside = fl_path_confined("", split->valuestring, &folder->arena, err);
        ok = inside ? read_split(folder, inside, split->valuestring, err)
                    : fl_context(err, "%s", path);
    }
    cJSON_Delete(dict);
    return ok;
}

/* The cache names its files DATASET-SPLIT[-00000-of-00002].arrow. */
static fl_str split_in_cache(const char *file)
{
    fl_str name = fl_path_name(file);
    uint64_t number, count;
    name.len = FL_MIN(fl_parse_shard(name, &number, &count), name.len - strlen(".arrow"));
    const char *dash = memrchr(name.ptr, '-', name.len);
    return dash ? fl_str_from(name, (size_t)(dash + 1 - name.ptr)) : FL_STR("train");
}

static fl_str folder_of(const char *file)
{
    return (fl_str){file, strlen(file) - fl_path_name(file).len};
}

void fl_read_cache(fl_folder *folder, const fl_names *listed, fl_job *job)
{
    const char *version = NULL;
    fl_names others = {0};
    for (size_t i = 0; i < listed->count; i++) {
        const char *file = listed->items[i];
        if (fl_names_side_file(file) || !fl_str_ends(fl_cstr(file), FL_STR(".arrow")))
            continue;
        if (!version) {
            version = fl_arena_format(&folder->arena, "%.*s", FL_STR_ARG(folder_of(file)));
            if (!fl_path_exists(file_in(folder, version, "dataset_info.json")) ||
                fl_path_exists(file_in(folder, version, "state.json")))
                return;
        }
        if (fl_str_is(folder_of(file), version))
            fl_splits_add(&folder->splits, split_in_cache(file), file, &folder->arena);
        else
            FL_ARENA_PUSH(&folder->arena, others, file);
    }
    for (size_t i = 0; version && i < folder->splits.count; i++)
        read_features(folder, version, &folder->splits.items[i]);
    fl_splits_sort(&folder->splits);
    fl_pass_over(folder, &others, "the cache holds several versions; name the folder of one", job);
}
