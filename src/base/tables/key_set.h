/* Numbers distinct keys by 128 bits of their hash, for when a collision would lose a row. */
#ifndef FL_BASE_TABLES_KEY_SET_H
#define FL_BASE_TABLES_KEY_SET_H

#include <stdlib.h>

#include "base/tables/hash.h"
#include "base/tables/numbering.h"

typedef struct {
    uint64_t low, high;
} fl_key;

static inline fl_key fl_key_of(fl_str key)
{
    return (fl_key){fl_hash_bytes(key.ptr, key.len, 0),
                    fl_hash_bytes(key.ptr, key.len, FL_GOLDEN_GAMMA)};
}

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
static inline uint32_t fl_key_set_add(fl_key_set *set, fl_key print)
{
    for (;; print.low = fl_hash_combine(print.low, print.high)) {
        uint32_t number = fl_numbering_add(&set->lows, print.low);
        if (number == set->highs.count)
            FL_PUSH(set->highs, print.high);
        if (set->highs.items[number] == print.high)
            return number;
    }
}

/* The number, or FL_NONE. */
static inline size_t fl_key_set_find(const fl_key_set *set, fl_key print)
{
    size_t number;
    while ((number = fl_numbering_find(&set->lows, print.low)) != FL_NONE &&
           set->highs.items[number] != print.high)
        print.low = fl_hash_combine(print.low, print.high);
    return number;
}

static inline void fl_key_set_free(fl_key_set *set)
{
    fl_numbering_free(&set->lows);
    free(set->highs.items);
}

#endif
