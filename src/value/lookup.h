/* Looks up many keys in one map, in time that grows with their number and not with its square. */
#ifndef FL_VALUE_LOOKUP_H
#define FL_VALUE_LOOKUP_H

#include "base/tables/intern.h"
#include "value/value.h"

/* Start it with (fl_lookup){.map = map}, and free it. */
typedef struct {
    const fl_value *map; /* NULL, or a map */
    size_t next;         /* keys mostly come in the map's own order */
    fl_intern keys;      /* made when a large map's do not */
} fl_lookup;

/* NULL if there is no such member. */
const fl_value *fl_look_up(fl_lookup *lookup, fl_str key);

static inline void fl_lookup_free(fl_lookup *lookup)
{
    if (lookup->keys.slots)
        fl_intern_free(&lookup->keys);
}

#endif
