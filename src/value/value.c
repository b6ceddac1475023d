#include "value/value.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"
#include "value/array.h"

fl_value fl_text_or_bytes(fl_str bytes)
{
    fl_value value = fl_text(bytes);
    value.kind = fl_utf8_valid(bytes) ? FL_TEXT : FL_BYTES;
    return value;
}

double fl_value_real(const fl_value *value)
{
    double real = NAN;
    switch (value->kind) {
    case FL_BOOL:
        return value->boolean;
    case FL_INT:
        return (double)value->integer;
    case FL_UINT:
        return (double)value->natural;
    case FL_DOUBLE:
        return value->real;
    case FL_BIGINT:
        return fl_parse_double(fl_value_str(value), &real) ? real : NAN;
    default:
        return real;
    }
}

const char *fl_kind_name(fl_kind kind)
{
    static const char *const names[] = {"null",       "a bool",   "an integer", "an integer",
                                        "an integer", "a float",  "text",       "binary data",
                                        "a list",     "an object"};
    return names[kind > FL_MAP ? FL_LIST : kind];
}

const fl_value *fl_map_get(const fl_value *map, fl_str key)
{
    for (size_t i = 0; map && map->kind == FL_MAP && i < map->len; i++)
        if (fl_str_eq(map->members[i].key, key))
            return &map->members[i].value;
    return NULL;
}

size_t fl_path_step(fl_str path, size_t from, fl_str *name, fl_str *rest)
{
    size_t end = from;
    while (end < path.len && path.ptr[end] != '.' && path.ptr[end] != '[')
        end++;
    *name = fl_str_slice(path, 0, end);
    *rest = fl_str_from(path, FL_MIN(end + 1, path.len));
    return end;
}

bool fl_path_index(fl_str name, int64_t *index)
{
    name.len -= fl_str_ends(name, FL_STR("]"));
    return fl_parse_int(name, index);
}

const fl_value *fl_value_at(const fl_value *value, fl_str path)
{
    const fl_value *found = fl_map_get(value, path);
    for (size_t end = 0; value && !found && end < path.len; end++) {
        fl_str name, rest;
        int64_t index;
        end = fl_path_step(path, end, &name, &rest);
        const fl_value *inner = fl_map_get(value, name);
        if (value->kind == FL_LIST && fl_path_index(name, &index)) {
            index += index < 0 ? value->len : 0;
            inner = index >= 0 && index < value->len ? &value->items[index] : NULL;
        }
        found = end == path.len ? inner : fl_value_at(inner, rest);
    }
    return found;
}

fl_value fl_map_with(const fl_value *map, fl_str key, fl_value value, fl_arena *arena)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, (size_t)map->len + 1);
    size_t place = map->len;
    for (size_t i = 0; i < map->len; i++) {
        members[i] = map->members[i];
        if (fl_str_eq(members[i].key, key))
            place = i;
    }
    members[place] = (fl_member){key, value, NULL};
    return fl_map(members, (size_t)map->len + (place == map->len));
}

fl_value fl_value_copy(const fl_value *value, fl_arena *arena)
{
    fl_value copy = *value;
    if (value->kind == FL_TEXT || value->kind == FL_BYTES || value->kind == FL_BIGINT) {
        copy.text = fl_arena_str(arena, fl_value_str(value)).ptr;
    } else if (fl_is_array(value)) {
        copy.numbers = fl_arena_copy(arena, value->numbers, fl_array_bytes(value).len);
    } else if (value->kind == FL_LIST) {
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value->len);
        for (size_t i = 0; i < value->len; i++)
            items[i] = fl_value_copy(&value->items[i], arena);
        copy.items = items;
    } else if (value->kind == FL_MAP) {
        fl_member *members = FL_ARENA_ARRAY(arena, fl_member, value->len);
        for (size_t i = 0; i < value->len; i++) {
            const fl_member *from = &value->members[i];
            members[i] = (fl_member){
                fl_arena_str(arena, from->key), fl_value_copy(&from->value, arena),
                from->spelling ? fl_arena_str(arena, fl_cstr(from->spelling)).ptr : NULL};
        }
        copy.members = members;
    }
    return copy;
}
