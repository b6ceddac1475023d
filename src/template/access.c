/* Attributes, subscripts and slices. */
#include "base/utf8.h"
#include "template/builtins/builtins.h"

j_value j_bind_method(j_machine *m, const j_builtin *method, j_value self)
{
    j_function *function = FL_ARENA_ARRAY(&m->arena, j_function, 1);
    *function = (j_function){method, self};
    return (j_value){.kind = J_FUNCTION, .object = function};
}

static j_value loop_attribute(j_machine *m, const j_loop *loop, fl_str name)
{
    size_t needed = fl_str_is(name, "last") || fl_str_is(name, "nextitem") ? loop->index + 2
                    : fl_str_is(name, "length") || fl_str_starts(name, FL_STR("rev")) ? SIZE_MAX
                                                                                      : 0;
    int64_t index = (int64_t)loop->index, count = (int64_t)j_loop_reach(m, loop, needed);
    if (fl_str_is(name, "first") || fl_str_is(name, "last"))
        return j_bool(index == (name.len == 5 ? 0 : count - 1));
    if (fl_str_is(name, "previtem") || fl_str_is(name, "nextitem")) {
        index += name.ptr[0] == 'p' ? -1 : 1;
        return index >= 0 && index < count ? loop->items.items[index] : j_undefined(m);
    }
    if (fl_str_is(name, "length"))
        return j_int(count);
    bool from_zero = fl_str_ends(name, FL_STR("0"));
    name.len -= from_zero;
    int64_t value = fl_str_is(name, "index")      ? index
                    : fl_str_is(name, "revindex") ? count - 1 - index
                    : fl_str_is(name, "depth")    ? (int64_t)loop->depth
                                                  : -1;
    return value < 0 ? (j_value){0} : j_int(value + !from_zero);
}

/* J_UNSET if there is none. */
static j_value own_attribute(j_machine *m, j_value object, fl_str name)
{
    j_value found = object.kind == J_LOOP ? loop_attribute(m, object.object, name) : (j_value){0};
    const j_builtin *method = found.kind ? NULL : j_method_named(object.kind, name);
    if (method)
        return j_bind_method(m, method, object);
    const j_value *stored = object.kind == J_NAMESPACE ? j_find(m, object, j_str(name)) : NULL;
    if (object.kind == J_MACRO && ((j_macro *)object.object)->lineage && fl_str_is(name, "super"))
        return j_super_block(m, object.object);
    if (object.kind == J_CYCLER && fl_str_is(name, "current"))
        stored = &object.list->items[object.list->position];
    if (object.kind == J_TUPLE && object.flavour == J_GROUP &&
        (fl_str_is(name, "grouper") || fl_str_is(name, "list")))
        stored = &object.list->items[name.len == 4];
    return stored ? *stored : found;
}

j_value j_attribute(j_machine *m, j_value object, fl_str name)
{
    if (object.kind == J_LOOP) {
        size_t index = ((const j_loop *)object.object)->index;
        if (fl_str_is(name, "index0") || fl_str_is(name, "index"))
            return j_int((int64_t)index + (name.len == 5));
        if (fl_str_is(name, "first"))
            return j_bool(index == 0);
    }
    j_require_defined(m, object);
    j_value own = own_attribute(m, object, name);
    const j_value *stored =
        !own.kind && object.kind == J_DICT ? j_find(m, object, j_str(name)) : NULL;
    if (own.kind)
        return own;
    if (stored)
        return *stored;
    j_value missing = j_undefined(m);
    missing.flavour = object.kind == J_NONE ? J_OF_NONE : 0;
    return missing;
}

j_value j_subscript(j_machine *m, j_value object, j_value key)
{
    j_require_defined(m, object);
    const j_value *stored = object.kind == J_DICT && key.kind != J_LIST && key.kind != J_DICT
                                ? j_find(m, object, key)
                                : NULL;
    if (stored)
        return *stored;
    if (j_is_small_int(key) && object.kind >= J_STR && object.kind <= J_RANGE) {
        int64_t count = (int64_t)j_length(m, object),
                index = key.integer < 0 ? key.integer + count : key.integer;
        if (index < 0 || index >= count)
            return j_undefined(m);
        if (object.kind != J_STR)
            return object.kind == J_BYTES ? j_int((unsigned char)object.text[index])
                                          : object.list->items[index];
        fl_str rest = fl_str_from(
            j_text(object),
            count == object.len ? (size_t)index : fl_utf8_offset(j_text(object), (size_t)index));
        return j_str((fl_str){rest.ptr, fl_utf8_offset(rest, 1)});
    }
    j_value own = key.kind == J_STR ? own_attribute(m, object, j_text(key)) : (j_value){0};
    return own.kind ? own : j_undefined(m);
}

static int64_t clamp_bound(j_value bound, int64_t count, bool backward, bool is_start)
{
    int64_t lowest = backward ? -1 : 0, highest = count + lowest;
    if (bound.kind == J_NONE)
        return backward == is_start ? highest : lowest;
    int64_t index = bound.integer < 0 ? bound.integer + count : bound.integer;
    return FL_MAX(lowest, FL_MIN(index, highest));
}

j_value j_slice(j_machine *m, j_value object, const j_value bounds[3])
{
    j_require_defined(m, object);
    if (object.kind < J_STR || object.kind > J_RANGE || object.kind == J_BYTES)
        j_fail(m, "cannot slice %s", j_type_name(object));
    for (size_t i = 0; i < 3; i++)
        if (bounds[i].kind != J_NONE && !j_is_small_int(bounds[i]))
            j_fail(m, "a slice takes integers, not %s", j_type_name(bounds[i]));
    int64_t count = (int64_t)j_length(m, object),
            step = bounds[2].kind == J_NONE
                       ? 1
                       : FL_MAX(-count - 1, FL_MIN(bounds[2].integer, count + 1));
    if (step == 0)
        j_fail(m, "a slice's step cannot be zero");
    int64_t start = clamp_bound(bounds[0], count, step < 0, true),
            stop = clamp_bound(bounds[1], count, step < 0, false);
    if (object.kind == J_STR && step == 1) {
        fl_str rest = fl_str_from(j_text(object), fl_utf8_offset(j_text(object), (size_t)start));
        j_value part =
            j_str((fl_str){rest.ptr, fl_utf8_offset(rest, (size_t)FL_MAX(stop - start, 0))});
        part.flavour = object.flavour;
        return part;
    }
    j_list items = j_items(m, object);
    size_t run = step == 1 && stop > start ? (size_t)(stop - start) : 0;
    j_value part = j_collection(m, object.kind == J_TUPLE ? J_TUPLE : J_LIST, run);
    if (run > 0) {
        memcpy(part.list->items, items.items + start, run * sizeof *items.items);
        part.list->count = run;
        return part;
    }
    size_t mark = m->text.len;
    for (int64_t i = start; step > 0 ? i < stop : i > stop; i += step)
        if (object.kind == J_STR)
            j_write(m, j_text(items.items[i]));
        else
            j_append(m, part, items.items[i]);
    return object.kind == J_STR ? j_take_text(m, mark) : part;
}
