/* The front matter of a dataset card: `configs` and `dataset_info`. */
#include <fnmatch.h>

#include "base/utf8.h"
#include "dataset/folder.h"
#include "formats/features.h"

static fl_str front_matter(fl_str text)
{
    size_t end = fl_str_find(text, FL_STR("\n---"), 3);
    return fl_str_starts(text, FL_STR("---")) && end != FL_NONE ? (fl_str){text.ptr, end + 1}
                                                                : FL_STR("");
}

static const char *name_of(const cJSON *config)
{
    const char *name = fl_document_text(config, "config_name");
    return name ? name : "default";
}

/* "**" crosses folders, and may stand for none. */
static bool matches(const char *pattern, const char *file, fl_arena *arena)
{
    const char *deep = strstr(pattern, "**");
    if (!deep)
        return fnmatch(pattern, file, FNM_PATHNAME) == 0;
    return fnmatch(pattern, file, 0) == 0 ||
           (deep[2] == '/' &&
            fnmatch(fl_arena_format(arena, "%.*s%s", (int)(deep - pattern), pattern, deep + 3),
                    file, 0) == 0);
}

typedef struct {
    const char *path, *data_dir;
    const fl_names *files;
    fl_folder *out;
} card_folder;

/* `entry` is a pattern, a {split, path} object, or a list of either. */
static bool add_files(const card_folder *card, const cJSON *entry, const char *split, fl_error *err)
{
    fl_arena *arena = &card->out->arena;
    if (cJSON_IsObject(entry))
        return add_files(card, fl_document_get(entry, "path"), fl_document_text(entry, "split"),
                         err);
    if (!cJSON_IsString(entry)) {
        const cJSON *item;
        cJSON_ArrayForEach(item, entry) if (!add_files(card, item, split, err)) return false;
        return true;
    }
    const char *pattern = entry->valuestring + (strncmp(entry->valuestring, "./", 2) == 0 ? 2 : 0);
    pattern = card->data_dir ? fl_path_in(arena, card->data_dir, pattern) : pattern;
    bool found = false;
    for (size_t i = 0; i < card->files->count; i++) {
        if (matches(pattern, card->files->items[i], arena)) {
            fl_folder_add(card->out, split ? split : "train",
                          fl_path_in(arena, card->path, card->files->items[i]));
            found = true;
        }
    }
    return found || fl_fail(err, FL_BAD_INPUT,
                            "%s/README.md lists `%s`, but no data file matches it; fetch the "
                            "missing files, or name those that you have",
                            card->path, pattern);
}

static bool read_config(card_folder *card, const cJSON *configs, const char *wanted, fl_error *err)
{
    fl_folder *out = card->out;
    const cJSON *config, *fallback = configs->child;
    cJSON_ArrayForEach(config, configs)
    {
        FL_ARENA_PUSH(&out->arena, out->configs,
                      fl_arena_str(&out->arena, fl_cstr(name_of(config))).ptr);
        if (!fl_document_flag(fallback, "default", false) &&
            (fl_document_flag(config, "default", false) || strcmp(name_of(config), "default") == 0))
            fallback = config;
    }
    if (!fl_folder_choose(out, wanted, name_of(fallback), err))
        return fl_context(err, "%s", card->path);
    for (config = configs->child; strcmp(name_of(config), out->config) != 0;)
        config = config->next;
    card->data_dir = fl_document_text(config, "data_dir");
    if (fl_document_get(config, "data_files") || !card->data_dir)
        return add_files(card, fl_document_get(config, "data_files"), NULL, err);
    const char *inside = fl_path_in(&out->arena, card->data_dir, "");
    for (size_t i = 0; i < card->files->count; i++) {
        const char *file = card->files->items[i];
        if (fl_str_starts(fl_cstr(file), fl_cstr(inside)))
            fl_folder_add(out, fl_split_of_path(file + strlen(inside), &out->arena),
                          fl_path_in(&out->arena, card->path, file));
    }
    return true;
}

bool fl_card_read(const char *path, const fl_names *files, const char *config, fl_folder *out,
                  fl_error *err)
{
    const char *readme = fl_path_in(&out->arena, path, "README.md");
    fl_buf text = {0};
    bool ok = !fl_path_exists(readme) || fl_file_read(readme, &text, err);
    cJSON *matter =
        ok ? fl_document_parse_yaml(front_matter(fl_without_bom(fl_buf_view(&text))), readme, err)
           : NULL;
    fl_buf_free(&text);
    const cJSON *configs = fl_document_get(matter, "configs"),
                *info = fl_document_get(matter, "dataset_info");
    ok = matter && (!cJSON_IsArray(configs) || !cJSON_IsObject(configs->child) ||
                    read_config(&(card_folder){.path = path, .files = files, .out = out}, configs,
                                config, err));
    if (cJSON_IsArray(info))
        for (info = info->child;
             info && strcmp(name_of(info), out->config ? out->config : "default") != 0;)
            info = info->next;
    out->features = fl_features_of_card(fl_document_get(info, "features"), &out->arena);
    cJSON_Delete(matter);
    return ok;
}
