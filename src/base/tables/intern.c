#include "base/tables/intern.h"

#include <stdlib.h>

#include "base/tables/hash.h"

/* Short keys are the usual ones, and their bytes fit a word. */
static inline uint32_t hash_of(fl_str key)
{
    return (uint32_t)(key.len > 8 ? fl_bytes_hash(key)
                                  : fl_hash_mix(fl_str_word(key) + key.len * FL_GOLDEN_GAMMA));
}

static inline uint64_t *slot_for(const fl_intern *table, fl_str key, uint32_t hash)
{
    size_t mask = table->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        uint64_t slot = table->slots[at];
        if (!slot || (slot >> 32 == hash && fl_str_eq(table->keys.items[(uint32_t)slot - 1], key)))
            return &table->slots[at];
    }
}

static void grow(fl_intern *table)
{
    size_t count = FL_MAX(table->slot_count * 2, 64);
    uint64_t *slots = fl_calloc(count, sizeof *slots);
    for (size_t i = 0; i < table->slot_count; i++) {
        if (!table->slots[i])
            continue;
        size_t at = (table->slots[i] >> 32) & (count - 1);
        while (slots[at])
            at = (at + 1) & (count - 1);
        slots[at] = table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
}

size_t fl_intern_add(fl_intern *table, fl_str key)
{
    if (table->keys.count * 2 >= table->slot_count)
        grow(table);
    uint32_t hash = hash_of(key);
    uint64_t *slot = slot_for(table, key, hash);
    if (!*slot) {
        FL_PUSH(table->keys, fl_arena_str(&table->arena, key));
        *slot = (uint64_t)hash << 32 | table->keys.count;
    }
    return (uint32_t)*slot - 1;
}

size_t fl_intern_find(const fl_intern *table, fl_str key)
{
    if (!table->slots)
        return FL_NONE;
    return (size_t)(uint32_t)*slot_for(table, key, hash_of(key)) - 1;
}

void fl_intern_clear(fl_intern *table)
{
    if (table->keys.count)
        memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    table->keys.count = 0;
    fl_arena_reset(&table->arena);
}

void fl_intern_free(fl_intern *table)
{
    free(table->keys.items);
    free(table->slots);
    fl_arena_free(&table->arena);
    *table = (fl_intern){0};
}
