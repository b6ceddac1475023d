#include "io/remote/converted.h"

#include <stdlib.h>

typedef struct {
    fl_str config, split;
    bool is_partial;
} converted_file;

/* `SPLIT-part1` goes on from `SPLIT-part0`, and `partial-SPLIT` is only the split's start. */
static bool read_name(const char *name, converted_file *out)
{
    fl_str rest = fl_cstr(name);
    if (!fl_str_next(&rest, '/', &out->config) || !fl_str_next(&rest, '/', &out->split) ||
        !rest.ptr)
        return false;
    size_t digits = strspn(rest.ptr, "0123456789");
    out->is_partial = fl_str_starts(out->split, FL_STR("partial-"));
    out->split = fl_str_from(out->split, out->is_partial ? strlen("partial-") : 0);
    fl_str stem = out->split;
    while (stem.len > 0 && fl_is_digit(stem.ptr[stem.len - 1]))
        stem.len--;
    if (stem.len < out->split.len && fl_str_ends(stem, FL_STR("-part")))
        out->split.len = stem.len - strlen("-part");
    return digits >= 4 && fl_str_is(fl_str_from(rest, digits), ".parquet");
}

/* The list `key` of the item of `list` whose `name` is that; it is made if it is new. */
static cJSON *list_in(cJSON *list, const char *name, fl_str value, const char *key)
{
    cJSON *item = list->child;
    while (item && !fl_str_is(value, fl_document_text(item, name)))
        item = item->next;
    if (item)
        return cJSON_GetObjectItemCaseSensitive(item, key);
    char *text = fl_str_dup(value);
    cJSON_AddItemToArray(list, item = cJSON_CreateObject());
    cJSON_AddStringToObject(item, name, text);
    free(text);
    return cJSON_AddArrayToObject(item, key);
}

/* Shorter names first, so that `part10` follows `part9`. */
static int compare_parts(const void *first, const void *second)
{
    const char *a = (*(fl_remote_file *const *)first)->name,
               *b = (*(fl_remote_file *const *)second)->name;
    converted_file x = {0}, y = {0};
    read_name(a, &x);
    read_name(b, &y);
    int order = fl_str_compare(x.config, y.config);
    order = order ? order : fl_str_compare(x.split, y.split);
    order = order ? order : (strlen(a) > strlen(b)) - (strlen(a) < strlen(b));
    return order ? order : strcmp(a, b);
}

bool fl_describe_conversion(fl_tree *tree, const char *path, fl_error *err)
{
    FL_VEC(fl_remote_file *) data = {0};
    converted_file file;
    for (size_t i = 0; i < tree->files.count; i++) {
        const char *name = tree->files.items[i]->name;
        if (read_name(name, &file))
            FL_ARENA_PUSH(&tree->arena, data, tree->files.items[i]);
        else if (name[0] != '.' && !fl_str_ends(fl_cstr(name), FL_STR(".duckdb")))
            return true;
    }
    if (data.count == 0)
        return true;
    qsort(data.items, data.count, sizeof(fl_remote_file *), compare_parts);
    cJSON *card = cJSON_CreateObject(), *configs = cJSON_AddArrayToObject(card, "configs");
    for (size_t i = 0; i < data.count && read_name(data.items[i]->name, &file); i++) {
        cJSON *splits = list_in(configs, "config_name", file.config, "data_files");
        cJSON_AddItemToArray(list_in(splits, "split", file.split, "path"),
                             cJSON_CreateString(data.items[i]->name));
        if (file.is_partial)
            data.items[i]->warning = fl_arena_format(&tree->arena,
                                                     "%s: the conversion of the split `%.*s` is "
                                                     "partial, and has only its first 5 GB or so",
                                                     path, FL_STR_ARG(file.split));
    }
    char *yaml = cJSON_PrintUnformatted(card); /* JSON is YAML */
    const char *text = fl_arena_format(&tree->arena, "---\n%s\n---\n", yaml);
    cJSON_free(yaml);
    cJSON_Delete(card);
    if (!fl_tree_add(tree, FL_STR("README.md"), strlen(text), FL_STR(""), err))
        return false;
    tree->files.items[tree->files.count - 1]->text = text;
    return true;
}
