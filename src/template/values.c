#include "template/values.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "template/machine.h"

j_value j_undefined(const j_machine *m)
{
    return (j_value){.kind = J_UNDEFINED, .origin = m->node};
}

const char *j_type_name(j_value value)
{
    static const char *const names[] = {
        "nothing", "Undefined", "NoneType", "bool",   "int",         "int",       "float",
        "str",     "bytes",     "list",     "tuple",  "range",       "dict view", "generator",
        "dict",    "Namespace", "Cycler",   "Joiner", "LoopContext", "Macro",     "function"};
    return names[value.kind];
}

bool j_truth(j_value value)
{
    switch (value.kind) {
    case J_BOOL:
    case J_INT:
        return value.integer != 0;
    case J_FLOAT:
        return value.real != 0;
    case J_STR:
    case J_BYTES:
        return value.len > 0;
    case J_LIST:
    case J_TUPLE:
    case J_RANGE:
    case J_VIEW:
    case J_DICT:
        return value.list->count > 0;
    default:
        return value.kind > J_NONE;
    }
}

double j_real(j_value number)
{
    double real = 0;
    if (number.kind == J_BIG)
        fl_parse_double(j_text(number), &real);
    return number.kind == J_BIG     ? real
           : number.kind == J_FLOAT ? number.real
                                    : (double)number.integer;
}

__int128 j_wide(j_machine *m, j_value integer)
{
    if (integer.kind != J_BIG)
        return integer.integer;
    __int128 wide = 0;
    int sign = integer.text[0] == '-' ? -1 : 1;
    for (size_t i = sign < 0; i < integer.len; i++)
        if (wide > (((__int128)1 << 126) / 5) - 1)
            j_fail(m, "arithmetic on integers beyond 127 bits is not supported");
        else
            wide = wide * 10 + (integer.text[i] - '0');
    return wide * sign;
}

j_value j_wide_in(fl_arena *arena, __int128 integer)
{
    if (integer >= INT64_MIN && integer <= INT64_MAX)
        return j_int((int64_t)integer);
    char digits[41], *end = digits + sizeof digits, *at = end;
    for (__int128 rest = integer; rest != 0; rest /= 10)
        *--at = (char)('0' + abs((int)(rest % 10)));
    if (integer < 0)
        *--at = '-';
    j_value big = j_str(fl_arena_str(arena, (fl_str){at, (size_t)(end - at)}));
    big.kind = J_BIG;
    return big;
}

j_value j_collection(j_machine *m, j_kind kind, size_t capacity)
{
    j_need_room(m, capacity, sizeof(j_value));
    j_spend(m, capacity);
    j_list *list = FL_ARENA_ARRAY(&m->arena, j_list, 1);
    *list = (j_list){.items = FL_ARENA_ARRAY(&m->arena, j_value, capacity), .capacity = capacity};
    return (j_value){.kind = (uint8_t)kind, .list = list};
}

void j_append(j_machine *m, j_value collection, j_value item)
{
    j_spend(m, 1);
    FL_ARENA_PUSH(&m->arena, *collection.list, item);
}

j_value j_pair(j_machine *m, j_value first, j_value second)
{
    j_value pair = j_collection(m, J_TUPLE, 2);
    j_append(m, pair, first);
    j_append(m, pair, second);
    return pair;
}

j_value *j_find(j_machine *m, j_value dict, j_value key)
{
    if (key.kind == J_LIST || key.kind == J_DICT)
        j_fail(m, "a %s cannot be a key", j_type_name(key));
    j_list *list = dict.list;
    if (key.kind == J_STR)
        return j_find_text(m, list, j_text(key));
    j_spend(m, list->count / 8);
    for (size_t i = 0; i < list->count; i += 2)
        if (j_equal(m, list->items[i], key))
            return &list->items[i + 1];
    return NULL;
}

void j_store(j_machine *m, j_value dict, j_value key, j_value value)
{
    j_value *place = j_find(m, dict, key);
    if (place) {
        *place = value;
        return;
    }
    j_append(m, dict, key);
    j_append(m, dict, value);
}

j_value j_view(j_machine *m, j_value dict, int flavour)
{
    j_value view = j_collection(m, J_VIEW, dict.list->count / 2);
    const j_value *items = dict.list->items;
    view.flavour = (uint8_t)flavour;
    for (size_t i = 0; i < dict.list->count; i += 2)
        j_append(m, view,
                 flavour == J_ITEMS ? j_pair(m, items[i], items[i + 1])
                                    : items[i + (flavour == J_VALUES)]);
    return view;
}

void j_update(j_machine *m, j_value dict, j_value other)
{
    j_list pairs = j_items(m, other.kind == J_DICT ? j_view(m, other, J_ITEMS) : other);
    for (size_t i = 0; i < pairs.count; i++) {
        j_list pair = j_items(m, pairs.items[i]);
        if (pair.count != 2)
            j_fail(m, "a dict is made of pairs, but this item has %zu values", pair.count);
        j_store(m, dict, pair.items[0], pair.items[1]);
    }
}

j_list j_items(j_machine *m, j_value value)
{
    if (value.kind == J_UNDEFINED) {
        j_use_undefined(m, value);
        return (j_list){0};
    }
    if (value.kind == J_DICT)
        return *j_view(m, value, J_KEYS).list;
    if (value.kind == J_STR || value.kind == J_BYTES) {
        j_value pieces = j_collection(m, J_LIST, value.len);
        for (size_t at = 0, start = 0; at < value.len; start = at) {
            int64_t code = value.kind == J_STR ? fl_utf8_next(j_text(value), &at)
                                               : (unsigned char)value.text[at++];
            j_append(m, pieces,
                     value.kind == J_STR ? j_str(fl_str_slice(j_text(value), start, at))
                                         : j_int(code));
        }
        return *pieces.list;
    }
    if (value.kind < J_LIST || value.kind > J_GENERATOR)
        j_fail(m, "cannot loop over %s%s", j_type_name(value),
               value.kind == J_NONE ? "; write (value or []) where it may be null" : "");
    j_list rest = {.items = value.list->items + value.list->position,
                   .count = value.list->count - value.list->position};
    if (value.kind == J_GENERATOR)
        value.list->position = value.list->count;
    j_spend(m, rest.count);
    return rest;
}

j_value j_collect(j_machine *m, j_kind kind, j_value value)
{
    j_list items = j_items(m, value);
    j_value copy = j_collection(m, kind, items.count);
    for (size_t i = 0; i < items.count; i++)
        j_append(m, copy, items.items[i]);
    return copy;
}

size_t j_length(j_machine *m, j_value value)
{
    if (value.kind == J_STR) {
        j_spend(m, value.len / 64);
        return fl_utf8_length(j_text(value));
    }
    if (value.kind == J_UNDEFINED || value.kind == J_BYTES) {
        j_use_undefined(m, value);
        return value.len;
    }
    if (value.kind == J_LOOP)
        return j_loop_reach(m, value.object, SIZE_MAX);
    if (value.kind < J_LIST || value.kind > J_DICT || value.kind == J_GENERATOR)
        j_fail(m, "%s has no length%s", j_type_name(value),
               value.kind == J_GENERATOR ? "; add `| list` first"
               : value.kind == J_NONE    ? "; test `is not none` first"
                                         : "");
    return value.list->count / (value.kind == J_DICT ? 2 : 1);
}
