#include "inspect/diff/digest.h"

#include <math.h>

/* Each half is a bijection of the word, for any key. */
static inline fl_key with_word(fl_key key, uint64_t word)
{
    return (fl_key){fl_hash_mix(key.low ^ word),
                    fl_hash_mix(key.high + fl_hash_mix(word + FL_GOLDEN_GAMMA))};
}

static inline fl_key with_kind(fl_key key, fl_kind kind)
{
    return (fl_key){key.low + (kind + 1) * FL_GOLDEN_GAMMA, key.high - kind * FL_GOLDEN_GAMMA};
}

static fl_value plain_number(double real)
{
    if (real == floor(real) && real >= -0x1p63 && real < 0x1p64)
        return real < 0 ? fl_int((int64_t)real) : fl_uint((uint64_t)real);
    return fl_double(isnan(real) ? NAN : real);
}

static fl_key digest(fl_key key, const fl_value *given)
{
    fl_value value = given->kind == FL_DOUBLE ? plain_number(given->real) : *given;
    fl_key sum = {0};
    key = with_kind(key, value.kind);
    switch (value.kind) {
    case FL_NULL:
    case FL_BOOL:
        return with_word(key, value.kind == FL_BOOL && value.boolean);
    case FL_INT:
    case FL_UINT:
    case FL_DOUBLE:
        return with_word(key, value.natural);
    case FL_LIST:
        for (size_t i = 0; i < value.len; i++)
            key = digest(key, &value.items[i]);
        return with_word(key, value.len);
    case FL_MAP:
        for (const fl_member *member = value.members; member < value.members + value.len;
             member++) {
            if (member->value.kind == FL_NULL)
                continue;
            uint64_t name = fl_bytes_hash(member->key);
            fl_key own = digest((fl_key){name, name}, &member->value);
            sum = (fl_key){sum.low + own.low, sum.high + own.high};
        }
        return with_word(with_word(key, sum.low), sum.high);
    default:
        return fl_key_add(key, fl_value_str(&value));
    }
}

fl_key fl_content_digest(const fl_value *value)
{
    return digest((fl_key){0}, value ? value : &(fl_value){.kind = FL_NULL});
}
