#include "batch/filler.h"

#include "value/array.h"

/* Of the first item that is not null. An array counts as a list. */
static fl_kind kind_of_items(const fl_value *lists, size_t count)
{
    for (const fl_value *list = lists; list < lists + count; list++) {
        for (size_t i = 0; fl_is_list(list) && i < list->len; i++) {
            fl_value item = fl_item(list, i);
            if (item.kind != FL_NULL)
                return fl_is_list(&item) ? FL_LIST : item.kind;
        }
    }
    return FL_NULL;
}

fl_value fl_filler(const fl_padder *padder, fl_field_role field, const fl_value *lists,
                   size_t count)
{
    const fl_value *own = field.role == FL_TOKEN_IDS ? NULL : field.pad;
    bool has_number = own && own->kind == FL_INT;
    int64_t number = has_number ? own->integer : padder->id;
    if (own && own->kind == FL_NULL)
        return fl_null();
    fl_kind kind = kind_of_items(lists, count);
    switch (kind) {
    case FL_BOOL:
        return fl_bool(has_number && number == 1);
    case FL_INT:
    case FL_UINT:
        return fl_int(number);
    case FL_DOUBLE:
        return fl_double((double)number);
    default:
        return own && own->kind == kind ? *own : kind == FL_TEXT ? fl_text(FL_STR("")) : fl_null();
    }
}

fl_value fl_shift_index(const fl_value *index, size_t distance, fl_arena *arena)
{
    if (index->kind == FL_INT && index->integer >= 0)
        return fl_uint(index->natural + distance);
    if (!fl_is_list(index) || distance == 0)
        return *index;
    fl_value *items = FL_ARENA_ARRAY(arena, fl_value, index->len);
    for (size_t i = 0; i < index->len; i++) {
        fl_value item = fl_item(index, i);
        items[i] = fl_shift_index(&item, distance, arena);
    }
    return fl_list(items, index->len);
}
