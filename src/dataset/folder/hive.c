#include "dataset/folder/hive.h"

#include "base/number.h"

static fl_value unescape(fl_str text, fl_arena *arena)
{
    if (fl_str_is(text, "__HIVE_DEFAULT_PARTITION__"))
        return fl_null();
    char *plain = fl_arena_alloc(arena, text.len);
    size_t len = 0;
    for (size_t at = 0; at < text.len; at++) {
        bool is_escape = text.ptr[at] == '%' && at + 2 < text.len &&
                         fl_hex_digit(text.ptr[at + 1]) >= 0 && fl_hex_digit(text.ptr[at + 2]) >= 0;
        plain[len++] =
            (char)(is_escape ? fl_hex_digit(text.ptr[at + 1]) * 16 + fl_hex_digit(text.ptr[at + 2])
                             : text.ptr[at]);
        at += is_escape ? 2 : 0;
    }
    return fl_text_or_bytes((fl_str){plain, len});
}

/* Takes the next KEY=VALUE folder off a file's path. */
static bool next_partition(fl_str *path, const fl_schema *features, fl_arena *arena, fl_member *out)
{
    for (fl_str name; fl_str_next(path, '/', &name) && name.ptr[name.len] == '/';) {
        size_t equals = fl_str_find(name, FL_STR("="), 0);
        if (equals == FL_NONE)
            continue;
        fl_value key = unescape((fl_str){name.ptr, equals}, arena);
        *out =
            (fl_member){fl_value_str(&key), unescape(fl_str_from(name, equals + 1), arena), NULL};
        if (key.kind == FL_TEXT && key.len > 0 &&
            (!features || fl_schema_field(features, out->key, 0)))
            return true;
    }
    return false;
}

static bool read_int32(const fl_value *text, int64_t *out)
{
    return text->kind == FL_TEXT && fl_parse_int(fl_value_str(text), out) && *out >= INT32_MIN &&
           *out <= INT32_MAX;
}

static const fl_type int32 = {.kind = FL_TYPE_INT, .bits = 32};

/* Values stay text under features, which the cast then applies. */
static const fl_schema *find_fields(fl_folder *folder, fl_intern *keys)
{
    FL_VEC(fl_field) fields = {0};
    for (size_t i = 0; i < folder->splits.count; i++) {
        const fl_split_files *split = &folder->splits.items[i];
        for (size_t k = 0; k < split->files.count; k++) {
            fl_member found;
            int64_t number;
            for (fl_str path = fl_cstr(split->files.items[k]);
                 next_partition(&path, split->declared.features, &folder->arena, &found);) {
                size_t column = fl_intern_add(keys, found.key);
                while (column >= fields.count)
                    FL_ARENA_PUSH(&folder->arena, fields, (fl_field){found.key, &int32});
                if (split->declared.features ||
                    (found.value.kind != FL_NULL && !read_int32(&found.value, &number)))
                    fields.items[column].type = &fl_type_string;
            }
        }
    }
    return fl_type_struct(fields.items, fields.count, &folder->arena);
}

static fl_value values_of(fl_str path, const fl_split_files *split, const fl_intern *keys,
                          fl_arena *arena)
{
    const fl_schema *schema = split->declared.partition_fields;
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, schema->field_count), found;
    for (size_t i = 0; i < schema->field_count; i++)
        members[i] = (fl_member){schema->fields[i].name, fl_null(), NULL};
    while (next_partition(&path, split->declared.features, arena, &found)) {
        size_t column = fl_intern_find(keys, found.key);
        int64_t number;
        members[column].value =
            schema->fields[column].type == &int32 && read_int32(&found.value, &number)
                ? fl_int(number)
                : found.value;
    }
    return fl_map(members, schema->field_count);
}

void fl_find_partitions(fl_folder *folder)
{
    fl_intern keys = {0};
    const fl_schema *fields = find_fields(folder, &keys);
    for (size_t i = 0; fields->field_count > 0 && i < folder->splits.count; i++) {
        fl_split_files *split = &folder->splits.items[i];
        fl_value *maps = FL_ARENA_ARRAY(&folder->arena, fl_value, split->files.count);
        split->declared.partition_fields = fields;
        split->declared.partitions = maps;
        for (size_t k = 0; k < split->files.count; k++)
            maps[k] = values_of(fl_cstr(split->files.items[k]), split, &keys, &folder->arena);
    }
    fl_intern_free(&keys);
}

void fl_warn_of_partitions(fl_folder *folder, fl_job *job)
{
    fl_str path = fl_cstr(folder->splits.items->files.items[0]);
    fl_member found;
    if (next_partition(&path, folder->splits.items->declared.features, &folder->arena, &found))
        fl_job_warn(job, "%s: folders named `%.*s=...` add that column only to Parquet files",
                    folder->root, FL_STR_ARG(found.key));
}
