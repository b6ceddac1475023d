#include "stage/model/evaluation/loaded_rows.h"

#include "stage/releasing.h"
#include "stream/exact_schema.h"

const fl_schema *fl_bind_loaded_schema(fl_binding *binding, fl_stream *rows, fl_error *err)
{
    if (fl_schema_is_known(&rows, 1))
        return fl_stream_schema(rows);
    if (binding->is_provisional) {
        fl_bind_text(binding, "provisional");
        return fl_stream_schema(rows);
    }
    fl_result *exact = fl_exact_schema(&rows, 1, binding->job, err);
    if (exact)
        fl_bind_own(binding, fl_release_result, exact);
    return exact ? fl_schema_in(exact) : NULL;
}

static bool has_integers(const fl_type *type)
{
    return type->kind == FL_TYPE_FLOAT && type->has_integers;
}

static fl_value with_floats(fl_value value, const fl_type *type, fl_arena *arena)
{
    if (!type || (value.kind != FL_INT && value.kind < FL_LIST) || !fl_type_has(type, has_integers))
        return value;
    if (value.kind == FL_LIST) {
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value.len);
        for (size_t i = 0; i < value.len; i++)
            items[i] = with_floats(value.items[i], type->item, arena);
        return fl_list(items, value.len);
    }
    if (value.kind != FL_MAP)
        return fl_double(fl_value_real(&value));
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, value.len);
    for (size_t i = 0; i < value.len; i++) {
        fl_str key = value.members[i].key;
        members[i] = (fl_member){
            key, with_floats(value.members[i].value, fl_schema_field(type, key, i), arena), NULL};
    }
    return fl_map(members, value.len);
}

fl_value fl_as_loaded(const fl_value *row, const fl_schema *schema, fl_arena *arena)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++) {
        const fl_field *field = &schema->fields[i];
        const fl_value *value = fl_map_near(row, field->name, i);
        members[i] = (fl_member){field->name,
                                 value ? with_floats(*value, field->type, arena) : fl_null(), NULL};
    }
    return fl_map(members, schema->field_count);
}
