/* Loads a card, chooses its config, and finds that config's features. */
#include "dataset/folder/card.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "dataset/cast.h"
#include "dataset/folder/listing.h"
#include "formats/card_options.h"
#include "formats/features.h"

static bool is_rule(fl_str line)
{
    return fl_str_starts(line, FL_STR("---")) && fl_str_trim(line).len == 3;
}

/* From the file's start, so that an error has the file's line. Empty if there is none. */
static fl_str front_matter(fl_str text)
{
    fl_str rest = fl_str_trim(text), line;
    if (!fl_str_next(&rest, '\n', &line) || !is_rule(line))
        return FL_STR("");
    const char *start = line.ptr;
    while (start > text.ptr && (start[-1] == '\n' || start[-1] == '\r'))
        start--;
    while (fl_str_next(&rest, '\n', &line))
        if (is_rule(line))
            return (fl_str){start, (size_t)(line.ptr - start)};
    return FL_STR("");
}

/* `*out` stays NULL if there is no such file. */
static bool load_yaml(const char *path, bool is_markdown, cJSON **out, fl_error *err)
{
    if (!fl_path_is_file(path))
        return true;
    fl_buf bytes = {0};
    if (fl_file_read(path, &bytes, err)) {
        fl_str text = fl_without_bom(fl_buf_view(&bytes));
        if (!(*out = fl_document_parse_yaml(is_markdown ? front_matter(text) : text, path, err)))
            fl_error_append(err, "correct it, or name the data files to read them without it");
    }
    fl_buf_free(&bytes);
    return *out != NULL;
}

bool fl_card_load(const char *root, fl_arena *arena, fl_card *out, fl_job *job, fl_error *err)
{
    const char *readme = fl_path_in(arena, root, "README.md"),
               *yaml = fl_path_in(arena, root, ".huggingface.yaml");
    *out = (fl_card){.legacy_file = fl_path_in(arena, root, "dataset_infos.json")};
    if (!load_yaml(readme, true, &out->matter, err) ||
        !load_yaml(yaml, false, &out->overrides, err) ||
        (fl_path_is_file(out->legacy_file) &&
         !(out->legacy = fl_document_load(out->legacy_file, err))))
        return false;
    bool own_configs = fl_document_get(out->overrides, "configs"),
         own_info = fl_document_get(out->overrides, "dataset_info");
    out->configs = fl_document_get(own_configs ? out->overrides : out->matter, "configs");
    out->configs_file = own_configs ? yaml : readme;
    out->info = fl_document_get(own_info ? out->overrides : out->matter, "dataset_info");
    out->info_file = own_info ? yaml : readme;
    if (!out->configs || !out->configs->child) {
        out->configs = NULL;
    } else if (cJSON_IsArray(out->configs) && cJSON_IsString(out->configs->child)) {
        fl_job_warn(job, "%s: `configs` lists only names, as old cards do, so it is not used",
                    out->configs_file);
        out->configs = NULL;
    }
    bool is_valid = !out->configs || cJSON_IsArray(out->configs);
    const cJSON *config;
    cJSON_ArrayForEach(config, out->configs) is_valid = is_valid && cJSON_IsObject(config);
    return is_valid || fl_fail(err, FL_BAD_INPUT,
                               "%s: `configs` must be a list, each entry starting `- config_name:`",
                               out->configs_file);
}

void fl_card_free(fl_card *card)
{
    cJSON_Delete(card->matter);
    cJSON_Delete(card->overrides);
    cJSON_Delete(card->legacy);
}

static const char *name_of(const cJSON *entry)
{
    const char *name = fl_document_text(entry, "config_name");
    return name ? name : "default";
}

/* Of two entries with one name the last counts, as in `datasets`. */
static const cJSON *entry_named(const cJSON *entries, const char *name)
{
    if (cJSON_IsObject(entries))
        return strcmp(name_of(entries), name) == 0 ? entries : NULL;
    const cJSON *entry, *found = NULL;
    cJSON_ArrayForEach(entry, entries) found = strcmp(name_of(entry), name) == 0 ? entry : found;
    return found;
}

/* The entry of `dataset_info`, if it has just one. */
static const cJSON *only_info(const fl_card *card)
{
    if (!card->info || cJSON_IsObject(card->info))
        return card->info;
    return cJSON_GetArraySize(card->info) == 1 ? card->info->child : NULL;
}

static bool is_default(const cJSON *config)
{
    return strcmp(name_of(config), "default") == 0 || fl_document_flag(config, "default", false) ||
           fl_str_word_index("yes on true 1", fl_cstr(fl_document_text(config, "default"))) !=
               FL_NONE;
}

static const char *find_default(const fl_card *card, fl_folder *folder, fl_job *job, fl_error *err)
{
    const char *found = folder->configs.count == 1 ? folder->configs.items[0] : NULL;
    const cJSON *config;
    cJSON_ArrayForEach(config, card->configs)
    {
        if (!is_default(config))
            continue;
        if (found && strcmp(found, name_of(config)) != 0) {
            fl_error_set(err, FL_BAD_INPUT,
                         "%s: both `%s` and `%s` are the default subset; choose one with --config",
                         card->configs_file, found, name_of(config));
            return NULL;
        }
        found = name_of(config);
    }
    if (found)
        return found;
    if (only_info(card) && entry_named(card->configs, name_of(only_info(card))))
        return name_of(only_info(card));
    fl_job_warn(job, "%s has no default subset, so this is `%s`; --config chooses among %s",
                folder->root, name_of(card->configs->child),
                fl_names_in_brief(&folder->configs, &folder->arena));
    return name_of(card->configs->child);
}

void fl_card_subsets(const fl_card *card, fl_arena *arena, fl_names *out)
{
    fl_intern names = {0};
    const cJSON *config;
    cJSON_ArrayForEach(config, card->configs)
    {
        if (fl_intern_is_new(&names, fl_cstr(name_of(config))))
            FL_ARENA_PUSH(arena, *out, fl_arena_str(arena, fl_cstr(name_of(config))).ptr);
    }
    fl_intern_free(&names);
}

bool fl_card_choose(fl_card *card, const char *wanted, fl_folder *folder, fl_job *job,
                    fl_error *err)
{
    fl_card_subsets(card, &folder->arena, &folder->configs);
    if (!wanted && !(wanted = find_default(card, folder, job, err)))
        return false;
    card->config = entry_named(card->configs, wanted);
    return fl_folder_choose(folder, wanted, err);
}

/* An old file's only entry has a name such as `owner--dataset`. */
static const cJSON *legacy_features(const fl_card *card, const char *name)
{
    const cJSON *entry = fl_document_get(card->legacy, name);
    if (!entry && cJSON_GetArraySize(card->legacy) == 1 && strcmp(name, "default") == 0)
        entry = card->legacy->child;
    return fl_document_get(entry, "features");
}

static const fl_schema *if_any(const fl_schema *features)
{
    return features && features->field_count > 0 ? features : NULL;
}

static bool has_numeric_name(const fl_type *type)
{
    double number;
    for (size_t i = 0; i < type->label_count; i++)
        if (fl_parse_double(type->labels[i], &number))
            return true;
    return false;
}

/* Without features in its config, `datasets` finds a CSV's types before it casts. A column of
 * integers then holds class ids, even where the classes are named `1` and `2`. */
static const fl_schema *for_cells(const fl_schema *features, fl_arena *arena)
{
    FL_VEC(fl_field) kept = {0};
    for (size_t i = 0; i < features->field_count; i++)
        if (!has_numeric_name(features->fields[i].type))
            FL_ARENA_PUSH(arena, kept, features->fields[i]);
    return fl_type_struct(kept.items, kept.count, arena);
}

/* The features as the reader's options leave them. The user's --type and --no-infer win. */
static const fl_schema *as_read(const fl_schema *features, const fl_read_options *read,
                                const fl_reader_type *format, fl_arena *arena)
{
    bool has_cells =
        format && fl_str_word_index(FL_TABLE_FORMATS, fl_cstr(format->name)) != FL_NONE;
    if (!features || (has_cells && read->no_infer))
        return NULL;
    FL_VEC(fl_field) kept = {0};
    for (size_t i = 0; i < features->field_count; i++) {
        fl_field field = features->fields[i];
        bool is_read = read->columns.count == 0;
        for (size_t k = 0; k < read->columns.count; k++)
            is_read |= fl_str_is(field.name, read->columns.items[k]);
        if (has_cells && fl_cell_type_is_given(&read->cells, field.name))
            field.type = &fl_type_mixed;
        if (is_read)
            FL_ARENA_PUSH(arena, kept, field);
    }
    features = fl_type_struct(kept.items, kept.count, arena);
    return read->doc_field
               ? fl_schema_with(features, fl_cstr(read->doc_field), &fl_type_mixed, arena)
               : features;
}

/* A folder of pictures or sounds has a `metadata` file that names them. Its features describe the
 * rows that `datasets` makes, which hold the media in place of the names. */
static const fl_schema *for_media_index(const fl_schema *features, fl_arena *arena)
{
    FL_VEC(fl_field) fields = {0};
    FL_ARENA_PUSH(arena, fields, (fl_field){FL_STR("file_name"), &fl_type_string});
    for (size_t i = 0; i < features->field_count; i++)
        if (!fl_type_is_media(features->fields[i].type) &&
            !fl_str_is(features->fields[i].name, "file_name"))
            FL_ARENA_PUSH(arena, fields, features->fields[i]);
    return fl_type_struct(fields.items, fields.count, arena);
}

static const char *stated_rows(const cJSON *info, const char *split, fl_arena *arena)
{
    const cJSON *entry;
    cJSON_ArrayForEach(entry, fl_document_get(info, "splits"))
    {
        const char *rows = fl_document_text(entry, "num_examples");
        if (rows && fl_str_is(fl_cstr(fl_document_text(entry, "name")), split))
            return fl_arena_str(arena, fl_cstr(rows)).ptr;
    }
    return NULL;
}

bool fl_card_describe(const fl_card *card, const fl_reader_type *format, fl_folder *folder,
                      fl_job *job, fl_error *err)
{
    fl_arena *arena = &folder->arena;
    if (folder->read.format && !(format = fl_reader_named(folder->read.format, err)))
        return false;
    if (!fl_card_options(card->config, format ? format->name : "csv", &folder->read, arena, job,
                         err))
        return fl_context(err, "%s", card->configs_file);
    const char *name = folder->config ? folder->config : "default", *file = card->info_file;
    const cJSON *info = entry_named(card->info, name);
    if (!info && !card->configs && strcmp(name, "default") == 0)
        info = only_info(card);
    const fl_schema *own = if_any(
                        fl_features_of_card(fl_document_get(card->config, "features"), arena)),
                    *features =
                        if_any(fl_features_of_card(fl_document_get(info, "features"), arena));
    if (!features) {
        features = if_any(fl_features_of_info(legacy_features(card, name), arena));
        file = card->legacy_file;
    }
    if (!features) {
        features = own;
        file = card->configs_file;
    }
    fl_features_explain(features, job);
    if (features && fl_names_metadata(folder->splits.items->files.items[0]) &&
        fl_type_has(features, fl_type_is_media))
        features = for_media_index(features, arena);
    features = as_read(features, &folder->read, format, arena);
    folder->read.declared = !features ? NULL : own ? own : for_cells(features, arena);
    for (size_t i = 0; features && i < folder->splits.count; i++) {
        folder->splits.items[i].declared.features = features;
        folder->splits.items[i].declared.features_file = file;
    }
    for (size_t i = 0; i < folder->splits.count; i++)
        folder->splits.items[i].declared.rows =
            stated_rows(info, folder->splits.items[i].name, arena);
    return true;
}
