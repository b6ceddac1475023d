#include "stage/fields.h"

#include "base/alloc.h"
#include "io/file.h"
#include "value/compare.h"
#include "value/json.h"

fl_field_list fl_field_list_of(const fl_schema *schema, const char *list, fl_arena *arena)
{
    FL_VEC(fl_str) paths = {0};
    fl_str rest = fl_cstr(list), path;
    char separator = fl_schema_find(schema, rest) == FL_NONE ? ',' : '\0';
    while (fl_str_next(&rest, separator, &path))
        FL_ARENA_PUSH(arena, paths, fl_schema_at(schema, path) ? path : fl_str_trim(path));
    return (fl_field_list){paths.items, paths.count};
}

const fl_type *fl_require_field(const fl_schema *schema, fl_str path, fl_error *err)
{
    const fl_type *type = fl_schema_require(schema, path, err);
    if (!type)
        err->status = FL_NO_FIELD;
    return type;
}

bool fl_require_fields(const fl_schema *schema, const char *list, fl_arena *arena,
                       fl_field_list *out, fl_projection *reads, fl_error *err)
{
    *out = fl_field_list_of(schema, list, arena);
    *reads = (fl_projection){0};
    for (size_t i = 0; i < out->count; i++) {
        if (!fl_require_field(schema, out->paths[i], err))
            return false;
        fl_str root = fl_schema_root(schema, out->paths[i]);
        *reads = fl_projection_join(*reads, (fl_projection){.names = &root, .count = 1}, arena);
    }
    return true;
}

fl_field fl_latest_class(const fl_schema *schema, fl_arena *arena)
{
    fl_field latest = {0};
    for (size_t i = 0; i < schema->field_count; i++) {
        fl_field found = schema->fields[i];
        if (found.type->kind == FL_TYPE_STRUCT) {
            fl_field inner = fl_latest_class(found.type, arena);
            if (inner.type)
                found =
                    (fl_field){fl_cstr(fl_arena_format(arena, "%.*s.%.*s", FL_STR_ARG(found.name),
                                                       FL_STR_ARG(inner.name))),
                               inner.type};
        }
        if (found.type->role == FL_CLASS &&
            (!latest.type || found.type->role_rank > latest.type->role_rank))
            latest = found;
    }
    return latest;
}

void fl_fields_key(const fl_field_list *fields, const fl_value *row, fl_buf *out)
{
    for (size_t i = 0; i < fields->count; i++)
        fl_value_key(fl_value_at(row, fields->paths[i]), out);
}

fl_value fl_fields_value(const fl_field_list *fields, const fl_value *row, fl_arena *arena)
{
    fl_value *values = FL_ARENA_ARRAY(arena, fl_value, fields->count);
    for (size_t i = 0; i < fields->count; i++) {
        const fl_value *value = fl_value_at(row, fields->paths[i]);
        values[i] = value ? *value : fl_null();
    }
    return fields->count == 1 ? values[0] : fl_list(values, fields->count);
}

fl_str fl_fields_text(const fl_field_list *fields, const fl_value *row, fl_arena *arena)
{
    fl_buf text = {0};
    for (size_t i = 0; i < fields->count; i++) {
        const fl_value *value = fl_value_at(row, fields->paths[i]);
        if (fields->count == 1 && value && value->kind == FL_TEXT)
            return fl_value_str(value);
        fl_buf_text(&text, i ? "\n" : "");
        if (value && value->kind != FL_NULL)
            fl_value_print(value, &text);
    }
    return fl_arena_take(arena, &text);
}

const fl_type *fl_schema_replace(const fl_type *schema, fl_str path, const fl_type *type,
                                 fl_arena *arena)
{
    if (!path.ptr)
        return type;
    if (schema->kind == FL_TYPE_MIXED)
        return &fl_type_mixed;
    fl_str name = path, rest = {0};
    if (!fl_schema_field(schema, path, 0))
        fl_path_step(path, 0, &name, &rest);
    const fl_type *inner = fl_schema_field(schema, name, 0);
    inner = inner ? fl_schema_replace(inner, rest, type, arena) : NULL;
    return inner ? fl_schema_with(schema, name, inner, arena) : NULL;
}

fl_value *fl_open_path(fl_value *map, fl_str path, fl_arena *arena)
{
    map->members = fl_arena_copy(arena, map->members, map->len * sizeof *map->members);
    fl_str name, rest;
    if (fl_map_get(map, path))
        return (fl_value *)fl_map_get(map, path);
    fl_path_step(path, 0, &name, &rest);
    fl_value *inner = (fl_value *)fl_map_get(map, name);
    return inner && inner->kind == FL_MAP ? fl_open_path(inner, rest, arena) : NULL;
}

const char *fl_row_list_text(const char *list, fl_arena *arena, fl_error *err)
{
    if (list[0] != '@')
        return list;
    fl_buf text = {0};
    bool ok = fl_file_read_text(list + 1, &text, err);
    fl_str kept = fl_arena_take(arena, &text);
    return ok ? fl_arena_str(arena, fl_str_trim(kept)).ptr : NULL;
}
