#include "stage/stage.h"

#include <stdlib.h>

#include "io/file.h"
#include "value/compare.h"

void fl_bind_optional(fl_binding *binding, fl_str name)
{
    name = fl_arena_str(binding->arena, name);
    binding->reads = fl_projection_join(binding->reads, (fl_projection){.names = &name, .count = 1},
                                        binding->arena);
}

const fl_type *fl_bind_field(fl_binding *binding, fl_str path, fl_error *err)
{
    const fl_type *type = fl_schema_require(binding->in, path, err);
    if (type)
        fl_bind_optional(binding, fl_schema_root(binding->in, path));
    else
        err->status = FL_NO_FIELD;
    return type;
}

bool fl_bind_fields(fl_binding *binding, const char *list, fl_field_list *out, fl_error *err)
{
    FL_VEC(fl_str) paths = {0};
    fl_str rest = fl_cstr(list), path;
    char separator = fl_schema_find(binding->in, rest) == FL_NONE ? ',' : '\0';
    while (fl_str_next(&rest, separator, &path)) {
        path = fl_schema_at(binding->in, path) ? path : fl_str_trim(path);
        if (!fl_bind_field(binding, path, err))
            return false;
        FL_ARENA_PUSH(binding->arena, paths, path);
    }
    *out = (fl_field_list){paths.items, paths.count};
    return true;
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

const char *fl_row_list_text(const char *list, fl_arena *arena, fl_error *err)
{
    if (list[0] != '@')
        return list;
    fl_buf text = {0};
    bool ok = fl_file_read_text(list + 1, &text, err);
    fl_str kept = fl_arena_take(arena, &text);
    return ok ? fl_arena_str(arena, fl_str_trim(kept)).ptr : NULL;
}

void fl_stage_free(fl_stage *stage)
{
    if (!stage)
        return;
    if (stage->type->release && stage->binding.state)
        stage->type->release(stage->binding.state);
    fl_recipe_unref(stage->recipe);
    fl_arena_free(&stage->arena);
    free(stage);
}
