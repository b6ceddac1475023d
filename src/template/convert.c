/* From a row's values to a template's, and back. */
#include "base/number.h"
#include "template/machine.h"

j_value j_import(j_machine *m, const fl_value *value)
{
    switch (value->kind) {
    case FL_NULL:
        return j_none();
    case FL_BOOL:
        return j_bool(value->boolean);
    case FL_INT:
        return j_int(value->integer);
    case FL_UINT:
        return j_wide_in(&m->arena, value->natural);
    case FL_DOUBLE:
        return j_float(value->real);
    case FL_LIST:
    case FL_MAP:
        break;
    default:
        return (j_value){.kind = value->kind == FL_TEXT    ? J_STR
                                 : value->kind == FL_BYTES ? J_BYTES
                                                           : J_BIG,
                         .len = value->len,
                         .text = value->text};
    }
    bool is_map = value->kind == FL_MAP;
    j_value copy = j_collection(m, is_map ? J_DICT : J_LIST, (size_t)value->len << is_map);
    for (size_t i = 0; i < value->len; i++) {
        if (is_map)
            copy.list->items[copy.list->count++] = j_str(value->members[i].key);
        copy.list->items[copy.list->count++] =
            j_import(m, is_map ? &value->members[i].value : &value->items[i]);
    }
    return copy;
}

static fl_value export_collection(j_machine *m, j_value value, fl_arena *arena)
{
    if (value.kind > J_DICT)
        j_fail(m, "a %s cannot be stored in a field", j_type_name(value));
    if (m->depth >= FL_MAX_DEPTH - 1)
        j_fail(m, "the value is nested deeper than the limit of %d levels", FL_MAX_DEPTH);
    if (value.kind != J_DICT) {
        j_list list = j_items(m, value);
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, list.count);
        for (size_t i = 0; i < list.count; i++)
            items[i] = j_export(m, list.items[i], arena);
        return fl_list(items, list.count);
    }
    size_t count = value.list->count / 2;
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, count);
    for (size_t i = 0; i < count; i++) {
        j_value key = value.list->items[2 * i], text = j_stringify(m, key);
        if (key.kind != J_STR && j_find(m, value, text))
            j_fail(m, "two keys would both be stored as `%.*s`", FL_STR_ARG(j_text(text)));
        members[i] = (fl_member){fl_arena_str(arena, j_text(text)),
                                 j_export(m, value.list->items[2 * i + 1], arena), NULL};
    }
    return fl_map(members, count);
}

fl_value j_export(j_machine *m, j_value value, fl_arena *arena)
{
    uint64_t natural;
    if (value.kind <= J_NONE)
        return fl_null();
    if (value.kind == J_BOOL || value.kind == J_INT || value.kind == J_FLOAT)
        return value.kind == J_BOOL  ? fl_bool(value.integer)
               : value.kind == J_INT ? fl_int(value.integer)
                                     : fl_double(value.real);
    if (value.kind == J_BIG && fl_parse_uint(j_text(value), &natural))
        return fl_uint(natural);
    if (value.kind <= J_BYTES) {
        j_spend(m, value.len / 8);
        fl_value text = fl_text(fl_arena_str(arena, j_text(value)));
        text.kind = value.kind == J_STR ? FL_TEXT : value.kind == J_BIG ? FL_BIGINT : FL_BYTES;
        return text;
    }
    j_enter(m);
    fl_value collection = export_collection(m, value, arena);
    m->depth--;
    return collection;
}
