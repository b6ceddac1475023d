/* Tells the kinds of folder apart. Paths are relative to the root until the last step. */
#include "dataset/folder/folder.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/suggest.h"
#include "dataset/folder/card.h"
#include "dataset/folder/choice.h"
#include "dataset/folder/hive.h"
#include "dataset/folder/listing.h"
#include "dataset/folder/saved.h"
#include "dataset/folder/split_names.h"

/* The files of a split come together, so the search starts at the last split. */
void fl_splits_add(fl_splits *splits, fl_str name, const char *file, fl_arena *arena)
{
    size_t end = splits->count;
    while (end > 0 && !fl_str_is(name, splits->items[end - 1].name))
        end--;
    if (end == 0) {
        FL_ARENA_PUSH(arena, *splits, (fl_split_files){.name = fl_arena_str(arena, name).ptr});
        end = splits->count;
    }
    FL_ARENA_PUSH(arena, splits->items[end - 1].files, file);
}

bool fl_folder_choose(fl_folder *folder, const char *wanted, fl_error *err)
{
    fl_suggestion suggestion = {.typed = fl_cstr(wanted)};
    for (size_t i = 0; i < folder->configs.count; i++) {
        if (fl_str_is(suggestion.typed, folder->configs.items[i])) {
            folder->config = folder->configs.items[i];
            return true;
        }
        fl_suggest_offer(&suggestion, fl_cstr(folder->configs.items[i]));
    }
    return fl_fail_unknown(&suggestion, FL_BAD_INPUT, "subset", err) ||
           fl_context(err, "%s", folder->root);
}

const char *fl_names_in_brief(const fl_names *names, fl_arena *arena)
{
    enum { SHOWN = 8 };
    fl_buf text = {0};
    for (size_t i = 0; i < FL_MIN(names->count, SHOWN); i++)
        fl_buf_printf(&text, "%s`%s`", i ? ", " : "", names->items[i]);
    if (names->count > SHOWN)
        fl_buf_printf(&text, " and %s more", fl_grouped(names->count - SHOWN).text);
    return fl_arena_take(arena, &text).ptr;
}

/* A repository in the hub's cache keeps its files under snapshots/REVISION. */
static const char *enter_snapshot(const char *path, fl_arena *arena)
{
    fl_buf revision = {0};
    fl_error ignored;
    const char *snapshot = NULL;
    if (fl_folder_has(path, "snapshots") &&
        fl_file_read_text(fl_path_in(arena, path, "refs/main"), &revision, &ignored))
        snapshot = fl_path_confined("snapshots",
                                    fl_arena_str(arena, fl_str_trim(fl_buf_view(&revision))).ptr,
                                    arena, &ignored);
    fl_buf_free(&revision);
    return snapshot ? fl_path_in(arena, path, snapshot) : fl_arena_str(arena, fl_cstr(path)).ptr;
}

static bool is_data_file(const char *path)
{
    return fl_names_data(path) && !fl_names_side_file(path) &&
           (fl_reader_for_path(path) || fl_str_is_nocase(fl_path_packing(path), "zip"));
}

/* Below the top, only the first few folders are looked into, since a picker waits for this. */
static bool holds_dataset(const char *path, unsigned depth, fl_arena *arena)
{
    enum { MOST_DEPTH = 2, MOST_FOLDERS = 4 };
    fl_names names = {0};
    fl_error ignored;
    if (fl_is_saved(path) || fl_folder_has(path, "refs/main") ||
        (fl_folder_has(path, "README.md") && fl_folder_has(path, "data")))
        return true;
    if (!fl_folder_list(path, arena, &names, &ignored))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i][0] != '.' && is_data_file(names.items[i]))
            return true;
    for (size_t i = 0, folders = 0; depth < MOST_DEPTH && folders < MOST_FOLDERS && i < names.count;
         i++) {
        const char *inside = fl_path_in(arena, path, names.items[i]);
        if (names.items[i][0] == '.' || !fl_path_is_folder(inside))
            continue;
        folders++;
        if (holds_dataset(inside, depth + 1, arena))
            return true;
    }
    return false;
}

bool fl_looks_like_dataset(const char *path)
{
    fl_arena arena = {0};
    bool found = fl_path_is_folder(path) ? holds_dataset(path, 0, &arena) : is_data_file(path);
    fl_arena_free(&arena);
    return found;
}

/* Subfolders are offered as subsets if they hold all the splits' files, and the splits are named
 * inside them. The first subset is all of them together. */
static void find_subsets(fl_folder *folder, const fl_names *listed)
{
    fl_splits splits = {0};
    if (fl_split_by_names(listed, 0, &folder->arena, &splits) == FL_ALL_TRAIN)
        return;
    fl_intern tops = {0};
    bool are_subsets = true;
    for (size_t i = 0; are_subsets && i < splits.count; i++) {
        for (size_t k = 0; are_subsets && k < splits.items[i].files.count; k++) {
            const char *file = splits.items[i].files.items[k];
            fl_str top = {file, strcspn(file, "/=")};
            are_subsets = file[top.len] == '/' && !fl_split_in_name(top);
            fl_intern_add(&tops, top);
        }
    }
    if (are_subsets && tops.keys.count > 1) {
        FL_ARENA_PUSH(&folder->arena, folder->configs,
                      fl_intern_find(&tops, FL_STR("default")) == FL_NONE ? "default" : "all");
        for (size_t i = 0; i < tops.keys.count; i++)
            FL_ARENA_PUSH(&folder->arena, folder->configs,
                          fl_arena_str(&folder->arena, tops.keys.items[i]).ptr);
        folder->config = folder->configs.items[0];
    }
    fl_intern_free(&tops);
}

static bool list_root(fl_folder *folder, fl_names *out, fl_job *job, fl_error *err)
{
    return fl_list_data((fl_listing){folder->root, "", SIZE_MAX, false, false}, &folder->arena, out,
                        job, err);
}

/* Without a card's `configs`, any subfolder may be chosen as the subset. */
static bool enter_subset(fl_folder *folder, const char *config, fl_error *err)
{
    fl_names listed = {0};
    if (!list_root(folder, &listed, NULL, err))
        return false;
    find_subsets(folder, &listed);
    if (folder->config && strcmp(config, folder->config) == 0)
        return true;
    const char *inside = fl_path_confined("", config, &folder->arena, err),
               *path = inside ? fl_path_in(&folder->arena, folder->root, inside) : NULL;
    if (!path || !*inside || !fl_path_is_folder(path))
        return folder->configs.count == 0 || fl_folder_choose(folder, config, err);
    fl_error unlisted;
    if (!fl_folder_choose(folder, inside, &unlisted))
        FL_ARENA_PUSH(&folder->arena, folder->configs, folder->config = inside);
    folder->root = path;
    return true;
}

static bool read_unlisted(fl_folder *folder, bool offers_subsets, fl_job *job, fl_error *err)
{
    fl_names listed = {0};
    if (fl_is_saved(folder->root))
        return fl_read_saved(folder, err);
    if (!list_root(folder, &listed, job, err))
        return false;
    fl_read_cache(folder, &listed, job);
    if (folder->splits.count > 0)
        return fl_check_split_shards(folder, err);
    fl_choose_by_names(folder, &listed, 0, job);
    if (fl_folder_has(folder->root, "_delta_log"))
        fl_job_warn(
            job,
            "%s: this is a Delta table, whose log is not followed; rows that it has deleted "
            "or replaced may be read too",
            folder->root);
    if (offers_subsets)
        find_subsets(folder, &listed);
    if (offers_subsets && folder->configs.count > 0)
        fl_job_warn(job, "%s: its splits join the folders %s; --config chooses one", folder->root,
                    fl_names_in_brief(&(fl_names){.items = folder->configs.items + 1,
                                                  .count = folder->configs.count - 1},
                                      &folder->arena));
    return fl_check_split_shards(folder, err);
}

static void make_whole(fl_folder *folder, fl_names *paths)
{
    for (size_t i = 0; folder->root && i < paths->count; i++)
        paths->items[i] = fl_path_in(&folder->arena, folder->root, paths->items[i]);
}

/* The steps that every kind of source shares, once its files are in splits. */
static bool finish(fl_folder *folder, const fl_card *card, fl_job *job, fl_error *err)
{
    const fl_reader_type *format;
    if (folder->splits.count == 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "%s: the folder holds no data files (CSV, TSV, JSON, text, CoNLL, xlsx, "
                       "Parquet or Arrow)%s%s",
                       folder->root,
                       folder->passed_over.count ? "; name a file to read it, such as " : "",
                       fl_names_in_brief(&folder->passed_over, &folder->arena));
    if (!fl_choose_format(folder, &format, job, err) ||
        (card && !fl_card_describe(card, format, folder, job, err)))
        return false;
    if (folder->root && !(format && strcmp(format->name, "parquet") == 0))
        fl_warn_of_partitions(folder, job);
    else if (folder->root && folder->read.columns.count == 0)
        fl_find_partitions(folder);
    for (size_t i = 0; i < folder->splits.count; i++)
        make_whole(folder, &folder->splits.items[i].files);
    make_whole(folder, &folder->passed_over);
    fl_names_sort(&folder->passed_over);
    return true;
}

bool fl_folder_read(const char *path, const char *config, fl_job *job, fl_folder *out,
                    fl_error *err)
{
    const char *top = out->root = enter_snapshot(path, &out->arena);
    if (fl_folder_awaits_merge(top))
        return fl_fail(
            err, FL_BAD_INPUT,
            "%s is a plan that is not finished; run its shards, and then `fieldlens merge`", top);
    if (fl_is_saved(top))
        return fl_read_saved(out, err) && finish(out, NULL, job, err);
    fl_card card;
    bool ok = fl_card_load(top, &out->arena, &card, job, err);
    const char *const used[] = {card.configs ? card.configs_file : NULL,
                                card.info ? card.info_file : NULL,
                                card.legacy ? card.legacy_file : NULL};
    for (size_t i = 0; i < FL_COUNT(used); i++)
        if (used[i] && (i == 0 || used[i] != used[i - 1]))
            FL_ARENA_PUSH(&out->arena, out->cards, used[i]);
    if (ok && card.configs) {
        ok = fl_card_choose(&card, config, out, job, err) && fl_card_files(&card, out, job, err) &&
             finish(out, &card, job, err);
    } else if (ok && (ok = !config || enter_subset(out, config, err))) {
        /* A subfolder with a card of its own is a whole dataset. */
        if (out->root != top && fl_folder_has(out->root, "README.md")) {
            fl_names configs = out->configs;
            const char *chosen = out->config;
            out->configs = (fl_names){0};
            out->config = NULL;
            ok = fl_folder_read(out->root, NULL, job, out, err);
            out->configs = configs;
            out->config = chosen;
        } else {
            ok = read_unlisted(out, !config, job, err) && finish(out, &card, job, err);
        }
    }
    fl_card_free(&card);
    return ok;
}

void fl_folder_subsets(const char *path, fl_arena *arena, fl_names *out)
{
    fl_card card;
    fl_error ignored;
    if (fl_card_load(enter_snapshot(path, arena), arena, &card, NULL, &ignored))
        fl_card_subsets(&card, arena, out);
    fl_card_free(&card);
}

const char *fl_folder_relative(const fl_folder *folder, const char *file)
{
    const char *inside = file + (folder->root ? strlen(folder->root) : 0);
    return inside + (inside > file && *inside == '/');
}

bool fl_folder_of_files(const char *const *paths, size_t count, fl_job *job, fl_folder *out,
                        fl_error *err)
{
    fl_names members = {0};
    if (count == 1 && !fl_zip_members(out, paths[0], &members, err))
        return false;
    if (members.count > 1) {
        out->root = fl_arena_str(&out->arena, fl_cstr(paths[0])).ptr;
        for (size_t i = 0; i < members.count; i++)
            members.items[i] += strlen(out->root) + 1;
        fl_choose_by_names(out, &members, 0, job);
    } else {
        for (size_t i = 0; i < count; i++)
            fl_splits_add(&out->splits, FL_STR("train"),
                          fl_arena_str(&out->arena, fl_cstr(paths[i])).ptr, &out->arena);
    }
    return finish(out, NULL, job, err);
}
