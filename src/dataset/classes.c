#include "dataset/classes.h"

#include <stdlib.h>

static bool has_same_names(const fl_type *a, const fl_str *names, size_t count)
{
    bool is_same = a->label_count == count;
    for (size_t i = 0; is_same && i < count; i++)
        is_same = fl_str_eq(a->labels[i], names[i]);
    return is_same;
}

/* The first list is kept whole, even if it has a name twice. */
static const fl_type *join_names(const fl_type *own, const fl_type *const *all, size_t count,
                                 fl_arena *arena)
{
    FL_VEC(fl_str) names = {0};
    fl_intern seen = {0};
    for (size_t i = 0; i <= count; i++) {
        const fl_type *type = i < count ? all[i] : own;
        bool is_first = names.count == 0;
        for (size_t k = 0; type && k < type->label_count; k++)
            if (fl_intern_is_new(&seen, type->labels[k]) || is_first)
                FL_PUSH(names, type->labels[k]);
    }
    if (!has_same_names(own, names.items, names.count)) {
        fl_type *joined = fl_type_new(*own, arena);
        joined->labels = fl_arena_copy(arena, names.items, names.count * sizeof(fl_str));
        joined->label_count = names.count;
        own = joined;
    }
    free(names.items);
    fl_intern_free(&seen);
    return own;
}

static const fl_type *join_item(const fl_type *own, const fl_type *const *all, size_t count,
                                fl_arena *arena)
{
    const fl_type **items = fl_calloc(count, sizeof(fl_type *));
    for (size_t i = 0; i < count; i++)
        items[i] = all[i] ? all[i]->item : NULL;
    const fl_type *item = fl_classes_join(own->item, items, count, arena);
    free(items);
    if (item == own->item)
        return own;
    fl_type *joined = fl_type_new(*own, arena);
    joined->item = item;
    return joined;
}

static const fl_type *join_fields(const fl_type *own, const fl_type *const *all, size_t count,
                                  fl_arena *arena)
{
    const fl_type **types = fl_calloc(count, sizeof(fl_type *));
    fl_field_finder *finders = fl_calloc(count, sizeof *finders);
    fl_field *fields = NULL;
    for (size_t at = 0; at < own->field_count; at++) {
        fl_field field = own->fields[at];
        for (size_t i = 0; i < count; i++) {
            finders[i].schema = all[i];
            types[i] = all[i] ? fl_finder_field(&finders[i], field.name, at) : NULL;
        }
        const fl_type *type = fl_classes_join(field.type, types, count, arena);
        if (type != field.type && !fields)
            fields = fl_arena_copy(arena, own->fields, own->field_count * sizeof *fields);
        if (fields)
            fields[at].type = type;
    }
    for (size_t i = 0; i < count; i++)
        fl_finder_free(&finders[i]);
    free(finders);
    free(types);
    if (!fields)
        return own;
    fl_type *joined = fl_type_new(*own, arena);
    joined->fields = fields;
    return joined;
}

const fl_type *fl_classes_join(const fl_type *own, const fl_type *const *all, size_t count,
                               fl_arena *arena)
{
    return own->labels        ? join_names(own, all, count, arena)
           : own->item        ? join_item(own, all, count, arena)
           : own->field_count ? join_fields(own, all, count, arena)
                              : own;
}

struct fl_renumbering {
    const fl_type *own;
    const int64_t *ids;           /* by old id */
    const fl_renumbering **parts; /* the fields, or the one item; NULL where no id changes */
};

static const int64_t *find_ids(const fl_type *own, const fl_type *joined, fl_arena *arena)
{
    fl_intern names = {0};
    int64_t *by_name = fl_calloc(joined->label_count, sizeof *by_name);
    int64_t *ids = FL_ARENA_ARRAY(arena, int64_t, own->label_count);
    bool changes = false;
    for (size_t i = joined->label_count; i-- > 0;)
        by_name[fl_intern_add(&names, joined->labels[i])] = (int64_t)i;
    for (size_t i = 0; i < own->label_count; i++) {
        bool stays = i < joined->label_count && fl_str_eq(own->labels[i], joined->labels[i]);
        ids[i] = stays ? (int64_t)i : by_name[fl_intern_find(&names, own->labels[i])];
        changes |= !stays;
    }
    free(by_name);
    fl_intern_free(&names);
    return changes ? ids : NULL;
}

const fl_renumbering *fl_renumbering_new(const fl_type *own, const fl_type *joined, fl_arena *arena)
{
    if (own == joined || own->kind != joined->kind)
        return NULL;
    size_t count = own->item ? 1 : own->field_count;
    fl_renumbering how = {own, own->labels ? find_ids(own, joined, arena) : NULL,
                          fl_arena_zero(arena, count, sizeof(fl_renumbering *))};
    bool changes = how.ids;
    for (size_t i = 0; i < count; i++) {
        how.parts[i] = own->item
                           ? fl_renumbering_new(own->item, joined->item, arena)
                           : fl_renumbering_new(own->fields[i].type, joined->fields[i].type, arena);
        changes |= how.parts[i] != NULL;
    }
    return changes ? fl_arena_copy(arena, &how, sizeof how) : NULL;
}

fl_value fl_renumber(const fl_renumbering *how, fl_value value, fl_arena *arena)
{
    if (value.kind == FL_INT && how->ids && (uint64_t)value.integer < how->own->label_count)
        return fl_int(how->ids[value.integer]);
    if (value.kind == FL_LIST && how->own->item) {
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value.len);
        for (size_t i = 0; i < value.len; i++)
            items[i] = fl_renumber(how->parts[0], value.items[i], arena);
        return fl_list(items, value.len);
    }
    for (size_t i = 0; value.kind == FL_MAP && i < how->own->field_count; i++) {
        fl_str name = how->own->fields[i].name;
        const fl_value *member = how->parts[i] ? fl_map_near(&value, name, i) : NULL;
        if (member)
            value = fl_map_with(&value, name, fl_renumber(how->parts[i], *member, arena), arena);
    }
    return value;
}
