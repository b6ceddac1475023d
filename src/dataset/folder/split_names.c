#include "dataset/folder/split_names.h"

#include <stdlib.h>

#include "base/number.h"

enum { SPLITS = 3, KEYWORDS = 4, PLACES = 4, UNMATCHED = KEYWORDS * PLACES };

static const char *const keywords[SPLITS][KEYWORDS] = {{"train", "training"},
                                                       {"validation", "valid", "dev", "val"},
                                                       {"test", "testing", "eval", "evaluation"}};

/* For each split, where a file comes among its files: by keyword, then by the keyword's place. */
typedef struct {
    uint8_t of[SPLITS];
} ranks;

#define NO_RANKS ((ranks){{UNMATCHED, UNMATCHED, UNMATCHED}})

static bool is_separator(char c)
{
    return c == '-' || c == '.' || c == '_' || c == ' ' || fl_is_digit(c);
}

static void rank_word(fl_str word, unsigned place, bool any_case, ranks *best)
{
    for (size_t split = 0; split < SPLITS; split++)
        for (unsigned k = 0; k < KEYWORDS && keywords[split][k]; k++)
            if (any_case ? fl_str_is_nocase(word, keywords[split][k])
                         : fl_str_is(word, keywords[split][k]))
                best->of[split] = (uint8_t)FL_MIN(best->of[split], k * PLACES + place);
}

/* The places are: the whole name, its start, its end, and inside. */
static void rank_name(fl_str name, bool any_case, ranks *best)
{
    for (size_t at = 0, start = 0; at <= name.len; at++) {
        if (at < name.len && !is_separator(name.ptr[at]))
            continue;
        if (at > start)
            rank_word(fl_str_slice(name, start, at), 2U * (start > 0) + (at < name.len), any_case,
                      best);
        start = at + 1;
    }
}

const char *fl_split_in_name(fl_str name)
{
    ranks found = NO_RANKS;
    rank_name(name, true, &found);
    for (size_t split = 0; split < SPLITS; split++)
        if (found.of[split] != UNMATCHED)
            return keywords[split][0];
    return NULL;
}

static void split_by_keywords(const fl_names *files, size_t from, fl_split_rule rule, bool any_case,
                              fl_arena *arena, fl_splits *out)
{
    ranks *found = fl_calloc(files->count, sizeof *found);
    for (size_t i = 0; i < files->count; i++) {
        found[i] = NO_RANKS;
        for (fl_str rest = fl_cstr(files->items[i] + from), name; fl_str_next(&rest, '/', &name);)
            if ((name.ptr[name.len] == '/') == (rule == FL_BY_FOLDER_NAME))
                rank_name(name, any_case, &found[i]);
    }
    for (size_t split = 0; split < SPLITS; split++)
        for (unsigned rank = 0; rank < UNMATCHED; rank++)
            for (size_t i = 0; i < files->count; i++)
                if (found[i].of[split] == rank)
                    fl_splits_add(out, fl_cstr(keywords[split][0]), files->items[i], arena);
    free(found);
}

#define SHARD_SIZE (sizeof "-00001-of-00004" - 1)

size_t fl_parse_shard(fl_str name, uint64_t *number, uint64_t *count)
{
    for (size_t end = name.len; end >= SHARD_SIZE; end--) {
        const char *at = name.ptr + end - SHARD_SIZE;
        if (at[0] == '-' && memcmp(at + 6, "-of-", 4) == 0 &&
            fl_parse_uint((fl_str){at + 1, 5}, number) &&
            fl_parse_uint((fl_str){at + 10, 5}, count))
            return end - SHARD_SIZE;
    }
    return FL_NONE;
}

static int compare_splits(const void *a, const void *b)
{
    const char *names[] = {((const fl_split_files *)a)->name, ((const fl_split_files *)b)->name};
    size_t places[] = {SPLITS, SPLITS};
    for (size_t i = 0; i < FL_COUNT(names); i++)
        for (size_t split = 0; split < SPLITS; split++)
            places[i] = strcmp(names[i], keywords[split][0]) == 0 ? split : places[i];
    return places[0] != places[1] ? (places[0] < places[1] ? -1 : 1) : strcmp(names[0], names[1]);
}

void fl_splits_sort(fl_splits *splits)
{
    if (splits->count > 1)
        qsort(splits->items, splits->count, sizeof *splits->items, compare_splits);
}

static void split_by_shard_names(const fl_names *files, size_t from, fl_arena *arena,
                                 fl_splits *out)
{
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i] + from;
        fl_str name = fl_path_name(path);
        uint64_t number, count;
        bool in_data = fl_str_is((fl_str){path, (size_t)(name.ptr - path)}, "data/");
        size_t stem = in_data ? fl_parse_shard(name, &number, &count) : FL_NONE;
        if (stem != FL_NONE && stem > 0)
            fl_splits_add(out, (fl_str){name.ptr, stem}, files->items[i], arena);
    }
    fl_splits_sort(out);
}

fl_split_rule fl_split_by_names(const fl_names *files, size_t from, fl_arena *arena, fl_splits *out)
{
    split_by_shard_names(files, from, arena, out);
    if (out->count > 0)
        return FL_BY_SHARD_NAME;
    for (int any_case = 0; any_case < 2; any_case++) {
        for (fl_split_rule rule = FL_BY_FOLDER_NAME; rule <= FL_BY_FILE_NAME; rule++) {
            split_by_keywords(files, from, rule, any_case, arena, out);
            if (out->count > 0)
                return rule;
        }
    }
    for (size_t i = 0; i < files->count; i++)
        fl_splits_add(out, FL_STR("train"), files->items[i], arena);
    return FL_ALL_TRAIN;
}

/* A shard's name up to its count. What follows may be a hash, which differs from shard to shard. */
static fl_str shard_key(fl_str stem, uint64_t number, uint64_t count, fl_buf *key)
{
    key->len = 0;
    fl_buf_printf(key, "%.*s-%05" PRIu64 "-of-%05" PRIu64, FL_STR_ARG(stem), number, count);
    return fl_buf_view(key);
}

/* Adds the key of each shard in a folder. A card may leave out a shard that has no rows, so the
 * disk is asked. */
static bool find_shards(const char *root, fl_str folder, fl_arena *arena, fl_intern *found,
                        fl_error *err)
{
    fl_names names = {0};
    if (!fl_folder_list(fl_arena_format(arena, "%s/%.*s", root, FL_STR_ARG(folder)), arena, &names,
                        err))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        uint64_t number, count;
        size_t stem = fl_parse_shard(fl_cstr(names.items[i]), &number, &count);
        if (stem != FL_NONE)
            fl_intern_add(found,
                          fl_cstr(fl_arena_format(arena, "%.*s%.*s", FL_STR_ARG(folder),
                                                  (int)(stem + SHARD_SIZE), names.items[i])));
    }
    return true;
}

bool fl_check_shards(const char *root, const fl_names *files, fl_error *err)
{
    fl_intern folders = {0}, series = {0}, found = {0};
    fl_arena arena = {0};
    fl_buf key = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const char *path = files->items[i];
        fl_str name = fl_path_name(path), folder = {path, (size_t)(name.ptr - path)};
        uint64_t number, count;
        size_t at = fl_parse_shard(name, &number, &count);
        if (at == FL_NONE || fl_is_digit(name.ptr[at + SHARD_SIZE]))
            continue;
        fl_str stem = {path, folder.len + at};
        if (!fl_intern_is_new(&series, shard_key(stem, 0, count, &key)))
            continue;
        ok = !fl_intern_is_new(&folders, folder) || find_shards(root, folder, &arena, &found, err);
        /* Some tools count from 1. */
        uint64_t first = fl_intern_find(&found, shard_key(stem, count, count, &key)) != FL_NONE;
        for (number = first; ok && number < first + count; number++)
            if (fl_intern_find(&found, shard_key(stem, number, count, &key)) == FL_NONE)
                ok = fl_fail(err, FL_BAD_INPUT,
                             "the shard %s%s is missing; fetch it, or name the files that you have",
                             fl_path_in(&arena, root, fl_buf_cstr(&key)),
                             strchr(name.ptr + at, '.') ? strchr(name.ptr + at, '.') : "");
    }
    fl_intern_free(&folders);
    fl_intern_free(&series);
    fl_intern_free(&found);
    fl_arena_free(&arena);
    fl_buf_free(&key);
    return ok;
}

bool fl_check_split_shards(const fl_folder *folder, fl_error *err)
{
    for (size_t i = 0; i < folder->splits.count; i++)
        if (!fl_check_shards(folder->root, &folder->splits.items[i].files, err))
            return false;
    return true;
}
