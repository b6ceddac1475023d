/* The methods of lists, dicts, loops and cyclers. */
#include "base/utf8.h"
#include "template/builtins/builtins.h"

/* transformers runs a chat template in a sandbox that forbids changes. */
static j_list *changing(j_machine *m, const j_invocation *call)
{
    if (m->template->dialect == FL_JINJA_CHAT)
        j_fail(m,
               "a chat template may not change a %s; build a new one, and keep it in a namespace()",
               j_type_name(call->self));
    return call->self.list;
}

static void cut_out(j_machine *m, j_list *list, size_t at, size_t count)
{
    j_spend(m, (list->count - at) / 4);
    list->count -= count;
    memmove(list->items + at, list->items + at + count, (list->count - at) * sizeof *list->items);
}

static j_value append(j_machine *m, const j_invocation *call)
{
    changing(m, call);
    j_append(m, call->self, call->a[0]);
    return j_none();
}

static j_value extend(j_machine *m, const j_invocation *call)
{
    changing(m, call);
    j_list items = j_items(m, call->a[0]);
    for (size_t i = 0; i < items.count; i++)
        j_append(m, call->self, items.items[i]);
    return j_none();
}

static j_value insert(j_machine *m, const j_invocation *call)
{
    j_list *list = changing(m, call);
    int64_t count = (int64_t)list->count, index = j_as_int(m, call->a[0], 0);
    size_t at = (size_t)(index < 0 ? FL_MAX(index + count, 0) : FL_MIN(index, count));
    j_append(m, call->self, call->a[1]);
    j_spend(m, (list->count - at) / 4);
    memmove(list->items + at + 1, list->items + at, ((size_t)count - at) * sizeof *list->items);
    list->items[at] = call->a[1];
    return j_none();
}

static j_value pop_item(j_machine *m, const j_invocation *call)
{
    j_list *list = changing(m, call);
    int64_t index = j_as_int(m, call->a[0], -1);
    size_t at = (size_t)(index < 0 ? index + (int64_t)list->count : index);
    if (at >= list->count)
        j_fail(m, "cannot pop item %" PRId64 " from a list of %zu", index, list->count);
    j_value item = list->items[at];
    cut_out(m, list, at, 1);
    return item;
}

static j_value index_of(j_machine *m, const j_invocation *call)
{
    j_list items = j_items(m, call->self);
    int64_t count = (int64_t)items.count, start = j_as_int(m, call->a[1], 0),
            end = j_as_int(m, call->a[2], count);
    for (int64_t i = start < 0 ? FL_MAX(start + count, 0) : start;
         i < (end < 0 ? end + count : FL_MIN(end, count)); i++)
        if (j_equal(m, items.items[i], call->a[0]))
            return j_int(i);
    fl_str missing = j_text(j_stringify(m, call->a[0]));
    j_fail(m, "`%.*s` is not in the list", (int)fl_utf8_offset(missing, 40), missing.ptr);
}

static j_value remove_item(j_machine *m, const j_invocation *call)
{
    cut_out(m, changing(m, call), (size_t)index_of(m, call).integer, 1);
    return j_none();
}

static j_value count_of(j_machine *m, const j_invocation *call)
{
    j_list items = j_items(m, call->self);
    int64_t found = 0;
    for (size_t i = 0; i < items.count; i++)
        found += j_equal(m, items.items[i], call->a[0]);
    return j_int(found);
}

static j_value reverse(j_machine *m, const j_invocation *call)
{
    j_list reversed = *j_reversed(m, J_LIST, call->self).list;
    *changing(m, call) = reversed;
    return j_none();
}

static j_value sort(j_machine *m, const j_invocation *call)
{
    j_sort(m, *changing(m, call), call->self.list->items, j_truth(call->a[0]));
    return j_none();
}

static j_value clear(j_machine *m, const j_invocation *call)
{
    changing(m, call)->count = 0;
    return j_none();
}

static j_value copy(j_machine *m, const j_invocation *call)
{
    return j_collect(m, call->self.kind, (j_value){.kind = J_LIST, .list = call->self.list});
}

const j_builtin j_list_methods[] = {
    {"append", append, "item", .required = 1},
    {"extend", extend, "iterable", .required = 1},
    {"insert", insert, "index item", .required = 2},
    {"pop", pop_item, .parameters = "index"},
    {"remove", remove_item, "value", .required = 1},
    {"index", index_of, "value start stop", .required = 1},
    {"count", count_of, "value", .required = 1},
    {"reverse", reverse, .parameters = ""},
    {"sort", sort, .parameters = "reverse"},
    {"clear", clear, .parameters = ""},
    {"copy", copy, .parameters = ""},
    {0},
};

const j_builtin j_tuple_methods[] = {
    {"index", index_of, "value start stop", .required = 1},
    {"count", count_of, "value", .required = 1},
    {0},
};

static j_value view(j_machine *m, const j_invocation *call)
{
    return j_view(m, call->self, call->variant);
}

static j_value get(j_machine *m, const j_invocation *call)
{
    const j_value *found = j_find(m, call->self, call->a[0]);
    return found ? *found : call->a[1].kind ? call->a[1] : j_none();
}

static j_value set_default(j_machine *m, const j_invocation *call)
{
    changing(m, call);
    j_store(m, call->self, call->a[0], get(m, call));
    return get(m, call);
}

static j_value pop_key(j_machine *m, const j_invocation *call)
{
    j_list *list = changing(m, call);
    j_value *found = j_find(m, call->self, call->a[0]), value = get(m, call);
    if (found)
        cut_out(m, list, (size_t)(found - list->items) - 1, 2);
    else if (call->a[1].kind == J_UNSET)
        j_fail(m, "the dict has no key `%.*s`", FL_STR_ARG(j_text(j_stringify(m, call->a[0]))));
    return value;
}

void j_update_from(j_machine *m, j_value dict, const j_arguments *args)
{
    if (args->count > 1)
        j_fail(m, "expected one dict or list of pairs, and keywords");
    if (args->count == 1)
        j_update(m, dict, args->values[0]);
    if (args->keywords.kind)
        j_update(m, dict, args->keywords);
}

static j_value update(j_machine *m, const j_invocation *call)
{
    changing(m, call);
    j_update_from(m, call->self, call->all);
    return j_none();
}

const j_builtin j_dict_methods[] = {
    {"get", get, "key default", .required = 1},
    {"keys", view, "", .variant = J_KEYS},
    {"values", view, "", .variant = J_VALUES},
    {"items", view, "", .variant = J_ITEMS},
    {"update", .run = update},
    {"pop", pop_key, "key default", .required = 1},
    {"setdefault", set_default, "key default", .required = 1},
    {"clear", clear, .parameters = ""},
    {"copy", copy, .parameters = ""},
    {.name = "fromkeys"},
    {.name = "popitem"},
    {0},
};

static j_value cycle(j_machine *m, const j_invocation *call)
{
    (void)m;
    return call->all->values[((const j_loop *)call->self.object)->index % call->all->count];
}

static j_value changed(j_machine *m, const j_invocation *call)
{
    j_loop *loop = call->self.object;
    j_value before = loop->last_changed;
    loop->last_changed = j_argument_tuple(m, call->all);
    return j_bool(!j_equal(m, before, loop->last_changed));
}

const j_builtin j_loop_methods[] = {
    {"cycle", cycle, .required = 1}, {"changed", .run = changed}, {0}};

static j_value advance(j_machine *m, const j_invocation *call)
{
    (void)m;
    j_list *list = call->self.list;
    j_value current = list->items[list->position];
    list->position = call->variant ? 0 : (list->position + 1) % list->count;
    return call->variant ? j_none() : current;
}

const j_builtin j_cycler_methods[] = {
    {"next", advance, .parameters = ""}, {"reset", advance, "", .variant = 1}, {0}};
