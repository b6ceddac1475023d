#include "value/schema.h"

#include "base/suggest.h"

const fl_type fl_type_null = {.kind = FL_TYPE_NULL}, fl_type_bool = {.kind = FL_TYPE_BOOL},
              fl_type_int64 = {.kind = FL_TYPE_INT, .bits = 64},
              fl_type_float64 = {.kind = FL_TYPE_FLOAT, .bits = 64},
              fl_type_string = {.kind = FL_TYPE_STRING}, fl_type_binary = {.kind = FL_TYPE_BINARY},
              fl_type_mixed = {.kind = FL_TYPE_MIXED},
              fl_type_json = {.kind = FL_TYPE_MIXED, .feature = "Json"};

fl_type *fl_type_new(fl_type type, fl_arena *arena)
{
    return fl_arena_copy(arena, &type, sizeof type);
}

const fl_type *fl_type_list(const fl_type *item, fl_arena *arena)
{
    return fl_type_new((fl_type){.kind = FL_TYPE_LIST, .item = item}, arena);
}

fl_type *fl_type_struct(const fl_field *fields, size_t count, fl_arena *arena)
{
    return fl_type_new((fl_type){.kind = FL_TYPE_STRUCT,
                                 .fields = fl_arena_copy(arena, fields, count * sizeof *fields),
                                 .field_count = count},
                       arena);
}

const fl_schema *fl_schema_with(const fl_schema *schema, fl_str name, const fl_type *type,
                                fl_arena *arena)
{
    size_t count = schema->field_count, place = FL_MIN(fl_schema_find(schema, name), count);
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, count + 1);
    for (size_t i = 0; i < count; i++)
        fields[i] = schema->fields[i];
    fields[place] = (fl_field){name, type};
    return fl_type_new((fl_type){.kind = FL_TYPE_STRUCT,
                                 .fields = fields,
                                 .field_count = count + (place == count)},
                       arena);
}

fl_type *fl_type_with_parts(const fl_type *type,
                            const fl_type *(*change)(const fl_type *part, fl_arena *arena),
                            fl_arena *arena)
{
    fl_type *copy = fl_type_new(*type, arena);
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, type->field_count);
    for (size_t i = 0; i < type->field_count; i++)
        fields[i] = (fl_field){type->fields[i].name, change(type->fields[i].type, arena)};
    copy->fields = fields;
    copy->item = type->item ? change(type->item, arena) : NULL;
    return copy;
}

static const char *copy_name(const char *name, fl_arena *arena)
{
    return name ? fl_arena_str(arena, fl_cstr(name)).ptr : NULL;
}

const fl_type *fl_type_copy(const fl_type *type, fl_arena *arena)
{
    fl_type *copy = fl_type_new(*type, arena);
    copy->zone = copy_name(type->zone, arena);
    copy->feature = copy_name(type->feature, arena);
    copy->settings = copy_name(type->settings, arena);
    copy->extension = copy_name(type->extension, arena);
    copy->extension_data = copy_name(type->extension_data, arena);
    copy->dtype = copy_name(type->dtype, arena);
    if (type->pad) {
        fl_value pad = fl_value_copy(type->pad, arena);
        copy->pad = fl_arena_copy(arena, &pad, sizeof pad);
    }
    if (type->categories.len > 0)
        copy->categories = fl_arena_str(arena, type->categories);
    copy->item = type->item ? fl_type_copy(type->item, arena) : NULL;
    fl_str *labels = FL_ARENA_ARRAY(arena, fl_str, type->label_count);
    for (size_t i = 0; i < type->label_count; i++)
        labels[i] = fl_arena_str(arena, type->labels[i]);
    copy->labels = type->labels ? labels : NULL;
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, type->field_count);
    for (size_t i = 0; i < type->field_count; i++)
        fields[i] = (fl_field){fl_arena_str(arena, type->fields[i].name),
                               fl_type_copy(type->fields[i].type, arena)};
    copy->fields = fields;
    return copy;
}

size_t fl_schema_find(const fl_schema *schema, fl_str name)
{
    for (size_t i = 0; i < schema->field_count; i++)
        if (fl_str_eq(schema->fields[i].name, name))
            return i;
    return FL_NONE;
}

const fl_type *fl_schema_field(const fl_schema *schema, fl_str name, size_t guess)
{
    if (!schema)
        return NULL;
    if (guess >= schema->field_count || !fl_str_eq(schema->fields[guess].name, name))
        guess = fl_schema_find(schema, name);
    return guess == FL_NONE ? NULL : schema->fields[guess].type;
}

const fl_type *fl_finder_field(fl_field_finder *finder, fl_str name, size_t guess)
{
    const fl_schema *schema = finder->schema;
    if (!schema)
        return NULL;
    if (guess >= schema->field_count || !fl_str_eq(schema->fields[guess].name, name)) {
        if (finder->names.keys.count == 0)
            for (size_t i = 0; i < schema->field_count; i++)
                fl_intern_add(&finder->names, schema->fields[i].name);
        guess = fl_intern_find(&finder->names, name);
    }
    return guess == FL_NONE ? NULL : schema->fields[guess].type;
}

void fl_finder_free(fl_field_finder *finder)
{
    fl_intern_free(&finder->names);
}

const fl_type *fl_schema_at(const fl_schema *schema, fl_str path)
{
    if (!schema || schema->kind == FL_TYPE_MIXED)
        return schema;
    const fl_type *found = fl_schema_field(schema, path, 0);
    for (size_t end = 0; !found && end < path.len; end++) {
        fl_str name, rest;
        int64_t index;
        end = fl_path_step(path, end, &name, &rest);
        const fl_type *inner = schema->item && fl_path_index(name, &index)
                                   ? schema->item
                                   : fl_schema_field(schema, name, 0);
        found = end == path.len ? inner : fl_schema_at(inner, rest);
    }
    return found;
}

static void offer_paths(fl_suggestion *suggestion, const fl_type *type, const char *prefix,
                        fl_arena *arena)
{
    for (size_t i = 0; i < type->field_count; i++) {
        const fl_field *field = &type->fields[i];
        const char *path = fl_arena_format(arena, "%s%.*s", prefix, FL_STR_ARG(field->name));
        fl_suggest_offer(suggestion, fl_cstr(path));
        offer_paths(suggestion, field->type, fl_arena_format(arena, "%s.", path), arena);
    }
}

const fl_type *fl_schema_require(const fl_schema *schema, fl_str path, fl_error *err)
{
    const fl_type *type = fl_schema_at(schema, path);
    if (!type) {
        fl_arena arena = {0};
        fl_suggestion suggestion = {.typed = path};
        offer_paths(&suggestion, schema, "", &arena);
        fl_suggest_error(&suggestion, FL_BAD_INPUT, "field", err);
        fl_arena_free(&arena);
    }
    return type;
}

fl_str fl_schema_root(const fl_schema *schema, fl_str path)
{
    fl_str name = path, rest;
    for (size_t end = 0; fl_schema_find(schema, path) == FL_NONE && end < path.len; end++) {
        end = fl_path_step(path, end, &name, &rest);
        if (fl_schema_at(fl_schema_field(schema, name, 0), rest))
            break;
    }
    return name;
}

const fl_type *fl_type_element(const fl_type *type)
{
    while (type->kind == FL_TYPE_LIST)
        type = type->item;
    return type;
}

bool fl_type_holds(const fl_type *type, fl_type_kind kind)
{
    type = fl_type_element(type);
    for (size_t i = 0; i < type->field_count; i++)
        if (fl_type_holds(type->fields[i].type, kind))
            return true;
    return type->kind == kind;
}

bool fl_type_has(const fl_type *type, bool (*test)(const fl_type *type))
{
    for (size_t i = 0; i < type->field_count; i++)
        if (fl_type_has(type->fields[i].type, test))
            return true;
    return test(type) || (type->item && fl_type_has(type->item, test));
}

fl_str fl_type_label(const fl_type *type, const fl_value *value)
{
    bool named = type && value->kind == FL_INT && value->natural < type->label_count;
    return named ? type->labels[value->natural] : (fl_str){0};
}

void fl_type_dtype(const fl_type *type, fl_buf *out)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    static const char *const names[] = {
        [FL_TYPE_NULL] = "null",     [FL_TYPE_BOOL] = "bool",   [FL_TYPE_STRING] = "string",
        [FL_TYPE_BINARY] = "binary", [FL_TYPE_DATE] = "date32", [FL_TYPE_STRUCT] = "struct",
        [FL_TYPE_MIXED] = "mixed"};
    type = fl_type_element(type);
    if (type->dtype) {
        fl_buf_text(out, type->dtype);
        return;
    }
    switch (type->kind) {
    case FL_TYPE_INT:
        fl_buf_printf(out, "%sint%d", type->is_unsigned ? "u" : "", type->bits);
        break;
    case FL_TYPE_FLOAT:
        fl_buf_printf(out, "float%d", type->bits);
        break;
    case FL_TYPE_DECIMAL:
        fl_buf_printf(out, "decimal%d(%d, %d)", type->precision > 38 ? 256 : 128, type->precision,
                      type->scale);
        break;
    case FL_TYPE_TIME:
        fl_buf_printf(out, "time%d[%s]", type->unit > FL_MILLISECONDS ? 64 : 32, units[type->unit]);
        break;
    case FL_TYPE_TIMESTAMP:
        fl_buf_printf(out, "timestamp[%s%s%s]", units[type->unit], type->zone ? ", tz=" : "",
                      type->zone ? type->zone : "");
        break;
    case FL_TYPE_DURATION:
        fl_buf_printf(out, "duration[%s]", units[type->unit]);
        break;
    default:
        fl_buf_text(out, names[type->kind]);
    }
}
