/* Gives each distinct 64-bit hash a dense number, in order of first appearance. It is fl_intern
 * for keys that need not be kept, at about 16 bytes each. Zero is an empty table. */
#ifndef FL_BASE_TABLES_NUMBERING_H
#define FL_BASE_TABLES_NUMBERING_H

#include "base/alloc.h"

typedef struct {
    FL_VEC(uint64_t) hashes; /* by number */
    uint32_t *slots;         /* number + 1 */
    size_t slot_count;
} fl_numbering;

void fl_numbering_grow(fl_numbering *table);

/* The slot that holds `hash`, or the empty one where it belongs. */
static inline uint32_t *fl_numbering_slot(const fl_numbering *table, uint64_t hash)
{
    size_t mask = table->slot_count - 1;
    size_t at = hash & mask;
    while (table->slots[at] && table->hashes.items[table->slots[at] - 1] != hash)
        at = (at + 1) & mask;
    return &table->slots[at];
}

/* For a loop that knows its hashes ahead: give it those that are about 16 and 8 turns away. */
static inline void fl_numbering_prefetch(const fl_numbering *table, uint64_t far, uint64_t near)
{
    if (!table->slots)
        return;
    uint32_t number = table->slots[near & (table->slot_count - 1)];
    __builtin_prefetch(&table->slots[far & (table->slot_count - 1)]);
    __builtin_prefetch(&table->hashes.items[number - (number > 0)]);
}

/* The number of a well-mixed hash. It is new if it equals the count before the call. The caller
 * keeps that count below UINT32_MAX. */
static inline uint32_t fl_numbering_add(fl_numbering *table, uint64_t hash)
{
    if (FL_UNLIKELY(table->hashes.count * 8 >= table->slot_count * 5))
        fl_numbering_grow(table);
    uint32_t *slot = fl_numbering_slot(table, hash);
    if (!*slot) {
        FL_PUSH(table->hashes, hash);
        *slot = (uint32_t)table->hashes.count;
    }
    return *slot - 1;
}

/* The number, or FL_NONE. */
static inline size_t fl_numbering_find(const fl_numbering *table, uint64_t hash)
{
    return table->slots ? (size_t)*fl_numbering_slot(table, hash) - 1 : FL_NONE;
}

/* Empties the table and keeps its memory. */
void fl_numbering_clear(fl_numbering *table);
void fl_numbering_free(fl_numbering *table);

#endif
