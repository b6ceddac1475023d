/* Numbers distinct keys in their order of first appearance. */
#ifndef FL_BASE_TABLES_KEY_SET_H
#define FL_BASE_TABLES_KEY_SET_H

#include <stdlib.h>

#include "base/tables/key.h"
#include "base/tables/numbering.h"

/* Zero is empty. */
typedef struct {
    fl_numbering lows;
    FL_VEC(uint64_t) highs; /* by number */
} fl_key_set;

static inline size_t fl_key_set_count(const fl_key_set *set)
{
    return set->highs.count;
}

/* The key's number. It is new if it equals the count before the call. */
static inline uint32_t fl_key_set_add(fl_key_set *set, fl_key key)
{
    for (;; key.low = fl_hash_combine(key.low, key.high)) {
        uint32_t number = fl_numbering_add(&set->lows, key.low);
        if (number == set->highs.count)
            FL_PUSH(set->highs, key.high);
        if (set->highs.items[number] == key.high)
            return number;
    }
}

/* The number, or FL_NONE. */
static inline size_t fl_key_set_find(const fl_key_set *set, fl_key key)
{
    if (!set->highs.items)
        return FL_NONE;
    size_t number;
    while ((number = fl_numbering_find(&set->lows, key.low)) != FL_NONE &&
           set->highs.items[number] != key.high)
        key.low = fl_hash_combine(key.low, key.high);
    return number;
}

static inline void fl_key_set_free(fl_key_set *set)
{
    fl_numbering_free(&set->lows);
    free(set->highs.items);
}

#endif
