/* 128 bits of hash that stand for some bytes, where a collision would give a wrong result. */
#ifndef FL_BASE_TABLES_KEY_H
#define FL_BASE_TABLES_KEY_H

#include "base/tables/hash.h"

typedef struct {
    uint64_t low, high;
} fl_key;

/* The key of `bytes` after all that `key` stands for. */
static inline fl_key fl_key_add(fl_key key, fl_str bytes)
{
    return (fl_key){fl_hash_bytes(bytes.ptr, bytes.len, key.low),
                    fl_hash_bytes(bytes.ptr, bytes.len, key.high + FL_GOLDEN_GAMMA)};
}

static inline fl_key fl_key_of(fl_str bytes)
{
    return fl_key_add((fl_key){0}, bytes);
}

static inline fl_key fl_key_join(fl_key key, fl_key other)
{
    return fl_key_add(key, (fl_str){(const char *)&other, sizeof other});
}

static inline fl_key fl_key_add_number(fl_key key, uint64_t number)
{
    return fl_key_add(key, (fl_str){(const char *)&number, sizeof number});
}

/* NULL differs from the empty text. */
static inline fl_key fl_key_add_text(fl_key key, const char *text)
{
    return fl_key_add(key, (fl_str){text ? text : "", text ? strlen(text) + 1 : 0});
}

static inline bool fl_key_equal(fl_key a, fl_key b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
