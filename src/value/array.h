/* An array is a list of numbers that lie end to end, at 1 to 8 bytes each in place of 16. It equals
 * that list in comparisons, keys, JSON and inferred types, and stays an array when copied or saved.
 *
 * It has no `items`, so the executor gives arrays only to an operator, a pass or a format that says
 * it takes them. All others get lists, and need not know of this file. */
#ifndef FL_VALUE_ARRAY_H
#define FL_VALUE_ARRAY_H

#include "value/value.h"

static inline bool fl_is_array(const fl_value *value)
{
    return value->kind >= FL_INT8_ARRAY;
}

/* In either form. */
static inline bool fl_is_list(const fl_value *value)
{
    return value->kind == FL_LIST || fl_is_array(value);
}

/* The bytes in an item of a list or an array of this kind. */
static inline size_t fl_item_width(fl_kind kind)
{
    return kind == FL_LIST          ? sizeof(fl_value)
           : kind == FL_INT8_ARRAY  ? sizeof(int8_t)
           : kind == FL_INT32_ARRAY ? sizeof(int32_t)
                                    : sizeof(int64_t);
}

static inline fl_value fl_array(fl_kind kind, const void *numbers, size_t count)
{
    return (fl_value){.kind = kind, .len = (uint32_t)count, .numbers = numbers};
}

static inline fl_str fl_array_bytes(const fl_value *array)
{
    return (fl_str){array->numbers, array->len * fl_item_width(array->kind)};
}

/* Of a list or an array. */
static inline fl_value fl_item(const fl_value *list, size_t index)
{
    switch (list->kind) {
    case FL_INT8_ARRAY:
        return fl_int(((const int8_t *)list->numbers)[index]);
    case FL_INT32_ARRAY:
        return fl_int(((const int32_t *)list->numbers)[index]);
    case FL_INT64_ARRAY:
        return fl_int(((const int64_t *)list->numbers)[index]);
    case FL_DOUBLE_ARRAY:
        return fl_double(((const double *)list->numbers)[index]);
    default:
        return list->items[index];
    }
}

/* Whether a list or an array of this kind can have the item. */
bool fl_holds_item(fl_kind kind, const fl_value *item);

/* Sets an item of the list or array that is being made at `items`, whose kind holds it. */
static inline void fl_set_item(fl_kind kind, void *items, size_t index, fl_value item)
{
    switch (kind) {
    case FL_INT8_ARRAY:
        ((int8_t *)items)[index] = (int8_t)item.integer;
        break;
    case FL_INT32_ARRAY:
        ((int32_t *)items)[index] = (int32_t)item.integer;
        break;
    case FL_INT64_ARRAY:
        ((int64_t *)items)[index] = item.integer;
        break;
    case FL_DOUBLE_ARRAY:
        ((double *)items)[index] = item.real;
        break;
    default:
        ((fl_value *)items)[index] = item;
    }
}

/* The value with a list for every array in it. It shares all that holds none. */
fl_value fl_expand_arrays(const fl_value *value, fl_arena *arena);

#endif
