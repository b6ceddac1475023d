#include "value/lookup.h"

static size_t place_of(fl_lookup *lookup, fl_str key)
{
    enum { FEW = 64 };
    const fl_value *map = lookup->map;
    if (lookup->next < map->len && fl_str_eq(map->members[lookup->next].key, key))
        return lookup->next;
    for (size_t i = 0; map->len <= FEW && i < map->len; i++)
        if (fl_str_eq(map->members[i].key, key))
            return i;
    for (size_t i = lookup->keys.keys.count; map->len > FEW && i < map->len; i++)
        fl_intern_add(&lookup->keys, map->members[i].key);
    return fl_intern_find(&lookup->keys, key);
}

const fl_value *fl_look_up(fl_lookup *lookup, fl_str key)
{
    size_t place = lookup->map ? place_of(lookup, key) : FL_NONE;
    if (place == FL_NONE)
        return NULL;
    lookup->next = place + 1;
    return &lookup->map->members[place].value;
}
