#include "value/array.h"

bool fl_holds_item(fl_kind kind, const fl_value *item)
{
    switch (kind) {
    case FL_INT8_ARRAY:
        return item->kind == FL_INT && item->integer >= INT8_MIN && item->integer <= INT8_MAX;
    case FL_INT32_ARRAY:
        return item->kind == FL_INT && item->integer >= INT32_MIN && item->integer <= INT32_MAX;
    case FL_INT64_ARRAY:
        return item->kind == FL_INT;
    case FL_DOUBLE_ARRAY:
        return item->kind == FL_DOUBLE;
    default:
        return true;
    }
}

/* Replaces `*value` if it holds an array, and tells whether it did. */
static bool expand(fl_value *value, fl_arena *arena)
{
    if (fl_is_array(value)) {
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value->len);
        for (size_t i = 0; i < value->len; i++)
            items[i] = fl_item(value, i);
        *value = fl_list(items, value->len);
        return true;
    }
    fl_value *items = NULL;
    fl_member *members = NULL;
    for (size_t i = 0; value->kind >= FL_LIST && i < value->len; i++) {
        fl_value child = value->kind == FL_LIST ? value->items[i] : value->members[i].value;
        if (child.kind < FL_LIST || !expand(&child, arena))
            continue;
        if (value->kind == FL_LIST) {
            if (!items)
                value->items = items =
                    fl_arena_copy(arena, value->items, value->len * sizeof *items);
            items[i] = child;
        } else {
            if (!members)
                value->members = members =
                    fl_arena_copy(arena, value->members, value->len * sizeof *members);
            members[i].value = child;
        }
    }
    return items || members;
}

fl_value fl_expand_arrays(const fl_value *value, fl_arena *arena)
{
    fl_value expanded = *value;
    expand(&expanded, arena);
    return expanded;
}
