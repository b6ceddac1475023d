/* Equality, order and membership, as Python has them. */
#include "base/number.h"
#include "template/machine.h"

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

static bool spells(j_value text, j_value number)
{
    double spelt;
    return text.kind == J_STR && (number.kind == J_INT || number.kind == J_FLOAT) &&
           text.len <= FL_NUMBER_SIZE && fl_parse_double(j_text(text), &spelt) &&
           spelt == j_real(number);
}

bool j_equal(j_machine *m, j_value a, j_value b)
{
    if (a.kind != b.kind || a.kind == J_UNDEFINED) {
        j_use_undefined(m, a);
        j_use_undefined(m, b);
        m->met_number_as_text |= spells(a, b) || spells(b, a);
    }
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

static const char *advice_on_order(j_value a, j_value b)
{
    if (a.kind == J_NONE || b.kind == J_NONE)
        return "; test `is not none` first";
    return (a.kind == J_STR && j_is_number(b)) || (b.kind == J_STR && j_is_number(a))
               ? "; `| float` makes a number of text"
               : "";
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
               advice_on_order(a, b));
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

bool j_compare(j_machine *m, j_operator op, j_value a, j_value b)
{
    if (op == J_EQ || op == J_NE)
        return j_equal(m, a, b) == (op == J_EQ);
    if (op == J_IN || op == J_NOT_IN)
        return j_contains(m, b, a) == (op == J_IN);
    if (m->is_filter && (a.kind <= J_NONE || b.kind <= J_NONE)) {
        m->met_null_order = true;
        return false;
    }
    int order = j_order(m, a, b);
    return order == 0    ? op == J_LE || op == J_GE
           : order == -1 ? op == J_LT || op == J_LE
                         : order == 1 && (op == J_GT || op == J_GE);
}
