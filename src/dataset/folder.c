#include "dataset/folder.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/suggest.h"
#include "formats/features.h"
#include "formats/reader.h"

#define MOST_DEPTH 8

void fl_folder_add(fl_folder *folder, const char *split, const char *file)
{
    size_t at = 0;
    while (at < folder->splits.count && strcmp(folder->splits.items[at].name, split) != 0)
        at++;
    if (at == folder->splits.count)
        FL_ARENA_PUSH(&folder->arena, folder->splits,
                      (fl_split_files){.name = fl_arena_str(&folder->arena, fl_cstr(split)).ptr});
    FL_ARENA_PUSH(&folder->arena, folder->splits.items[at].files, file);
}

bool fl_folder_choose(fl_folder *folder, const char *wanted, const char *fallback, fl_error *err)
{
    fl_suggestion suggestion = {.typed = fl_cstr(wanted ? wanted : fallback)};
    for (size_t i = 0; i < folder->configs.count; i++) {
        if (fl_str_is(suggestion.typed, folder->configs.items[i])) {
            folder->config = folder->configs.items[i];
            return true;
        }
        fl_suggest_offer(&suggestion, fl_cstr(folder->configs.items[i]));
    }
    return fl_fail_unknown(&suggestion, FL_BAD_INPUT, "subset", err);
}

static const char *split_of_word(fl_str word)
{
    static const char *const spellings[][2] = {{"train", "train training"},
                                               {"validation", "validation valid val dev"},
                                               {"test", "test testing eval evaluation"}};
    for (size_t i = 0; word.len > 0 && i < FL_COUNT(spellings); i++)
        if (fl_str_word_index(spellings[i][1], word) != FL_NONE)
            return spellings[i][0];
    return NULL;
}

/* The last such word wins, as in "dev-tools-train". */
static const char *split_among_words(fl_str text)
{
    const char *split = NULL;
    for (size_t at = 0, start = 0; at <= text.len; at++) {
        if (at < text.len && (fl_is_letter(text.ptr[at]) || text.ptr[at] & 0x80))
            continue;
        const char *named = split_of_word(fl_str_slice(text, start, at));
        split = named ? named : split;
        start = at + 1;
    }
    return split;
}

/* Reads "STEM-00001-of-00004.ext", and returns the stem's length or FL_NONE. */
static size_t parse_shard(fl_str name, uint64_t *number, uint64_t *count)
{
    size_t of = fl_str_find(name, FL_STR("-of-"), 0);
    bool fits = of != FL_NONE && of >= 6 && of + 9 <= name.len &&
                fl_str_starts(fl_str_from(name, of - 6), FL_STR("-")) &&
                fl_parse_uint(fl_str_slice(name, of - 5, of), number) &&
                fl_parse_uint(fl_str_slice(name, of + 4, of + 9), count);
    return fits ? of - 6 : FL_NONE;
}

const char *fl_split_of_path(const char *path, fl_arena *arena)
{
    fl_str name = fl_path_name(path);
    uint64_t number, count;
    size_t stem = parse_shard(name, &number, &count);
    if (stem != FL_NONE && stem > 0 && name.ptr == path + 5 && strncmp(path, "data/", 5) == 0)
        return fl_arena_str(arena, (fl_str){name.ptr, stem}).ptr;
    const char *split = split_among_words(fl_cstr(path));
    return split ? split : "train";
}

static bool is_data_file(const char *path)
{
    static const char beside_data[] =
        "dataset_info.json dataset_infos.json dataset_dict.json state.json info.json config.json "
        "manifest.json assignments.jsonl excluded.jsonl "
        "readme.txt license.txt requirements.txt vocab.txt merges.txt vocab.json tokenizer.json "
        "tokenizer_config.json special_tokens_map.json";
    fl_str name = fl_path_name(path);
    return fl_reader_for_path(path) && fl_str_word_index(beside_data, name) == FL_NONE &&
           !(fl_str_starts(name, FL_STR("cache-")) && fl_str_ends(name, FL_STR(".arrow")));
}

static bool list_data(const char *root, const char *inside, int depth, fl_arena *arena,
                      fl_names *out, fl_error *err)
{
    fl_names names = {0};
    if (!fl_folder_list(inside ? fl_path_in(arena, root, inside) : root, arena, &names, err))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i],
                   *relative = inside ? fl_path_in(arena, inside, name) : name;
        if (name[0] == '.' || strncmp(name, "__", 2) == 0)
            continue;
        if (!fl_path_is_folder(fl_path_in(arena, root, relative))) {
            if (is_data_file(name))
                FL_ARENA_PUSH(arena, *out, relative);
        } else if (depth < MOST_DEPTH && !list_data(root, relative, depth + 1, arena, out, err)) {
            return false;
        }
    }
    return true;
}

static bool has(const char *folder, const char *name)
{
    char *path = fl_path_join(folder, name);
    bool exists = fl_path_exists(path);
    free(path);
    return exists;
}

bool fl_looks_like_dataset(const char *path)
{
    if (!fl_path_is_folder(path))
        return is_data_file(path);
    fl_arena arena = {0};
    fl_names names = {0};
    fl_error ignored;
    bool found = has(path, "dataset_dict.json") || (has(path, "README.md") && has(path, "data"));
    if (!found && fl_folder_list(path, &arena, &names, &ignored))
        for (size_t i = 0; !found && i < names.count; i++)
            found = is_data_file(names.items[i]);
    fl_arena_free(&arena);
    return found;
}

static void read_features(const char *path, fl_folder *out)
{
    fl_buf json = {0};
    fl_error ignored;
    if (!out->features &&
        fl_file_read(fl_path_in(&out->arena, path, "dataset_info.json"), &json, &ignored))
        out->features = fl_features_parse(fl_buf_view(&json), &out->arena);
    fl_buf_free(&json);
}

/* One split of save_to_disk. */
static bool read_saved(const char *path, const char *split, fl_folder *out, fl_error *err)
{
    cJSON *state = fl_document_load(fl_path_in(&out->arena, path, "state.json"), err);
    const cJSON *file;
    cJSON_ArrayForEach(
        file, fl_document_get(state, "_data_files")) if (fl_document_text(file, "filename"))
        fl_folder_add(out, split,
                      fl_path_in(&out->arena, path, fl_document_text(file, "filename")));
    read_features(path, out);
    cJSON_Delete(state);
    return state != NULL;
}

static bool read_saved_splits(const char *path, fl_folder *out, fl_error *err)
{
    cJSON *dict = fl_document_load(fl_path_in(&out->arena, path, "dataset_dict.json"), err);
    bool ok = dict != NULL;
    const cJSON *split;
    cJSON_ArrayForEach(split, fl_document_get(dict, "splits")) if (ok && cJSON_IsString(split)) ok =
        read_saved(fl_path_in(&out->arena, path, split->valuestring), split->valuestring, out, err);
    cJSON_Delete(dict);
    return ok;
}

/* Subfolders are subsets if all the data is in them, and each has splits of its own. */
static void find_subsets(const fl_names *files, fl_folder *out)
{
    fl_names found = {0};
    for (size_t i = 0; i < files->count; i++) {
        const char *file = files->items[i], *slash = strchr(file, '/');
        fl_str top = {file, slash ? (size_t)(slash - file) : 0};
        if (!slash || split_of_word(top) || !split_among_words(fl_cstr(slash)))
            return;
        if (found.count == 0 || !fl_str_is(top, found.items[found.count - 1]))
            FL_ARENA_PUSH(&out->arena, found, fl_arena_str(&out->arena, top).ptr);
    }
    if (found.count > 1)
        out->configs = found;
}

/* As `datasets` does, takes the format that most files have. */
static const fl_reader_type *commonest_format(const fl_names *files)
{
    const fl_reader_type *best = NULL, *type;
    size_t most = 0;
    for (size_t k = 0; (type = fl_reader_at(k)); k++) {
        size_t count = 0;
        for (size_t i = 0; i < files->count; i++)
            count += fl_reader_for_path(files->items[i]) == type;
        if (count > most || (count == most && type->stores_types && count > 0)) {
            best = type;
            most = count;
        }
    }
    return best;
}

static int compare_splits(const void *a, const void *b)
{
    const char *names[] = {((const fl_split_files *)a)->name, ((const fl_split_files *)b)->name};
    size_t first = fl_str_word_index("train validation test", fl_cstr(names[0])),
           second = fl_str_word_index("train validation test", fl_cstr(names[1]));
    return first != second ? (first < second ? -1 : 1) : strcmp(names[0], names[1]);
}

/* The `datasets` cache names its files DATASET-SPLIT[-00000-of-00002].arrow. */
static const char *split_in_cache(const char *file, fl_arena *arena)
{
    fl_str name = fl_path_name(file);
    uint64_t number, count;
    name.len = FL_MIN(parse_shard(name, &number, &count), name.len - strlen(".arrow"));
    const char *dash = memrchr(name.ptr, '-', name.len);
    return dash ? fl_arena_str(arena, fl_str_from(name, (size_t)(dash + 1 - name.ptr))).ptr
                : "train";
}

static bool read_plain(const char *path, const fl_names *files, const char *config, fl_job *job,
                       fl_folder *out, fl_error *err)
{
    if (!out->config) {
        find_subsets(files, out);
        if (out->configs.count > 0) {
            bool has_default = has(path, "default");
            return fl_folder_choose(out, config, has_default ? "default" : out->configs.items[0],
                                    err) &&
                   fl_folder_read(fl_path_in(&out->arena, path, out->config), NULL, job, out, err);
        }
    }
    const fl_reader_type *format = commonest_format(files);
    const char *cache = NULL;
    for (size_t i = 0; i < files->count; i++) {
        const char *file = fl_path_in(&out->arena, path, files->items[i]);
        char *parent = fl_path_parent(file);
        bool cached =
            fl_str_ends(fl_cstr(file), FL_STR(".arrow")) && has(parent, "dataset_info.json");
        if (cached && !cache) {
            cache = fl_arena_str(&out->arena, fl_cstr(parent)).ptr;
            read_features(cache, out);
        }
        if (fl_reader_for_path(file) != format)
            fl_job_warn(
                job, "%s: only its %s files are read; name a file of another format to open that",
                path, format->name);
        else if (cached && strcmp(parent, cache) != 0)
            fl_job_warn(job, "%s holds several versions; reading %s", path, cache);
        else
            fl_folder_add(out,
                          cached ? split_in_cache(file, &out->arena)
                                 : fl_split_of_path(files->items[i], &out->arena),
                          file);
        free(parent);
    }
    if (out->splits.count > 1)
        qsort(out->splits.items, out->splits.count, sizeof *out->splits.items, compare_splits);
    return true;
}

static const char *shard_name(const char *path, size_t stem, uint64_t number, fl_arena *arena)
{
    return fl_arena_format(arena, "%.*s-%05" PRIu64 "%s", (int)stem, path, number, path + stem + 6);
}

/* Shards are numbered from 0, or by some tools from 1. A card may leave out one that has no rows,
 * so they are looked for on disk. */
static bool check_shards(const fl_names *files, fl_arena *arena, fl_error *err)
{
    const char *checked = NULL;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        uint64_t number, count;
        size_t stem = parse_shard(fl_cstr(path), &number, &count);
        if (stem == FL_NONE || fl_str_is(fl_cstr(shard_name(path, stem, 0, arena)), checked))
            continue;
        checked = shard_name(path, stem, 0, arena);
        uint64_t first = fl_path_exists(shard_name(path, stem, count, arena));
        for (number = first; number < first + count; number++)
            if (!fl_path_exists(shard_name(path, stem, number, arena)))
                return fl_fail(err, FL_BAD_INPUT,
                               "the shard %s is missing; fetch it, or name the files that you have",
                               shard_name(path, stem, number, arena));
    }
    return true;
}

/* A repository in the hub's cache keeps its files under snapshots/REVISION. */
static const char *enter_snapshot(const char *path, fl_arena *arena)
{
    fl_buf revision = {0};
    fl_error ignored;
    if (has(path, "snapshots") &&
        fl_file_read_text(fl_path_in(arena, path, "refs/main"), &revision, &ignored))
        path = fl_arena_format(arena, "%s/snapshots/%.*s", path,
                               FL_STR_ARG(fl_str_trim(fl_buf_view(&revision))));
    fl_buf_free(&revision);
    return path;
}

bool fl_folder_read(const char *path, const char *config, fl_job *job, fl_folder *out,
                    fl_error *err)
{
    path = enter_snapshot(path, &out->arena);
    fl_names files = {0};
    bool ok;
    if (has(path, "dataset_dict.json"))
        ok = read_saved_splits(path, out, err);
    else if (has(path, "state.json") && has(path, "dataset_info.json"))
        ok = read_saved(path, "train", out, err);
    else
        ok = list_data(path, NULL, 0, &out->arena, &files, err) &&
             (out->config || fl_card_read(path, &files, config, out, err)) &&
             (out->splits.count > 0 || read_plain(path, &files, config, job, out, err));
    if (ok && out->splits.count == 0)
        return fl_fail(
            err, FL_BAD_INPUT,
            "%s: the folder holds no data files (CSV, TSV, JSON, text, CoNLL, Parquet or Arrow)",
            path);
    for (size_t i = 0; ok && i < out->splits.count; i++)
        ok = check_shards(&out->splits.items[i].files, &out->arena, err);
    return ok;
}
