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

static int order_numbers(j_value a, j_value b)
{
    if (j_is_small_int(a) && j_is_small_int(b))
        return (a.integer > b.integer) - (a.integer < b.integer);
    if (a.kind == J_BIG && b.kind == J_BIG && (a.text[0] == '-') == (b.text[0] == '-')) {
        int order = a.len != b.len ? (a.len > b.len ? 1 : -1) : memcmp(a.text, b.text, a.len);
        return ((order > 0) - (order < 0)) * (a.text[0] == '-' ? -1 : 1);
    }
    long double x = j_is_small_int(a) ? (long double)a.integer : j_real(a),
                y = j_is_small_int(b) ? (long double)b.integer : j_real(b);
    return x < y ? -1 : x > y ? 1 : x == y ? 0 : J_UNORDERED;
}

static bool collections_equal(j_machine *m, j_value a, j_value b)
{
    bool equal = a.list->count == b.list->count;
    j_enter(m);
    for (size_t i = 0; equal && i < a.list->count; i++) {
        const j_value *other =
            a.kind == J_DICT ? j_find(m, b, a.list->items[i++]) : &b.list->items[i];
        j_spend(m, 1);
        equal = other && j_equal(m, a.list->items[i], *other);
    }
    m->depth--;
    return equal;
}

bool j_equal(j_machine *m, j_value a, j_value b)
{
    if (a.kind != b.kind || j_is_number(a))
        return j_is_number(a) && j_is_number(b) && order_numbers(a, b) == 0;
    if (a.kind == J_STR || a.kind == J_BYTES) {
        j_spend(m, a.len == b.len ? a.len / 64 : 0);
        return fl_str_eq(j_text(a), j_text(b));
    }
    if (a.kind <= J_NONE || a.object == b.object)
        return true;
    return a.kind <= J_DICT && a.kind != J_GENERATOR && collections_equal(m, a, b);
}

int j_order(j_machine *m, j_value a, j_value b)
{
    if (j_is_number(a) && j_is_number(b))
        return order_numbers(a, b);
    if (a.kind == J_STR && b.kind == J_STR) {
        int order = fl_str_compare(j_text(a), j_text(b));
        j_spend(m, FL_MIN(a.len, b.len) / 64);
        return (order > 0) - (order < 0);
    }
    j_require_defined(m, a);
    j_require_defined(m, b);
    if (a.kind != b.kind || (a.kind != J_LIST && a.kind != J_TUPLE))
        j_fail(m, "cannot order %s and %s%s", j_type_name(a), j_type_name(b),
               a.kind == J_NONE || b.kind == J_NONE ? "; test `is not none` first" : "");
    size_t i = 0;
    while (i < a.list->count && i < b.list->count && j_equal(m, a.list->items[i], b.list->items[i]))
        i++;
    if (i == a.list->count || i == b.list->count)
        return (a.list->count > i) - (b.list->count > i);
    j_enter(m);
    int order = j_order(m, a.list->items[i], b.list->items[i]);
    m->depth--;
    return order;
}

bool j_contains(j_machine *m, j_value container, j_value item)
{
    if (container.kind == J_STR) {
        if (item.kind != J_STR)
            j_fail(m, "only a str can be `in` a str, not %s", j_type_name(item));
        j_spend(m, container.len / 64);
        return fl_str_find(j_text(container), j_text(item), 0) != FL_NONE;
    }
    if (container.kind == J_DICT)
        return j_find(m, container, item) != NULL;
    j_list items = j_items(m, container);
    for (size_t i = 0; i < items.count; i++) {
        if (j_equal(m, items.items[i], item)) {
            if (container.kind == J_GENERATOR)
                container.list->position -= items.count - i - 1;
            return true;
        }
    }
    return false;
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
    j_spend(m, list->count / 8);
    for (size_t i = 0; i < list->count; i += 2)
        if (key.kind == J_STR
                ? list->items[i].kind == J_STR && fl_str_eq(j_text(list->items[i]), j_text(key))
                : j_equal(m, list->items[i], key))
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
    if (value.kind == J_UNDEFINED)
        return (j_list){0};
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
    if (value.kind == J_UNDEFINED || value.kind == J_BYTES)
        return value.len;
    if (value.kind == J_LOOP)
        return j_loop_reach(m, value.object, SIZE_MAX);
    if (value.kind < J_LIST || value.kind > J_DICT || value.kind == J_GENERATOR)
        j_fail(m, "%s has no length%s", j_type_name(value),
               value.kind == J_GENERATOR ? "; add `| list` first"
               : value.kind == J_NONE    ? "; test `is not none` first"
                                         : "");
    return value.list->count / (value.kind == J_DICT ? 2 : 1);
}

/* A merge sort of our own, because a comparison may jump out and qsort would leak. */
void j_sort(j_machine *m, j_list items, const j_value *keys, bool reverse)
{
    typedef struct {
        j_value key, item;
    } keyed;
    size_t count = items.count;
    keyed *from = FL_ARENA_ARRAY(&m->arena, keyed, count),
          *to = FL_ARENA_ARRAY(&m->arena, keyed, count);
    for (size_t i = 0; i < count; i++)
        from[i] = (keyed){keys[i], items.items[i]};
    for (size_t width = 1; width < count; width *= 2) {
        j_spend(m, count);
        for (size_t start = 0; start < count; start += 2 * width) {
            size_t middle = FL_MIN(start + width, count), end = FL_MIN(middle + width, count);
            for (size_t left = start, right = middle, at = start; at < end; at++) {
                bool takes_right =
                    left == middle || (right < end && j_order(m, from[right].key, from[left].key) ==
                                                          (reverse ? 1 : -1));
                to[at] = from[takes_right ? right++ : left++];
            }
        }
        keyed *sorted = to;
        to = from;
        from = sorted;
    }
    for (size_t i = 0; i < count; i++)
        items.items[i] = from[i].item;
}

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
