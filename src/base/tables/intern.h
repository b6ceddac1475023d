/* Gives each distinct text a dense number, in order of first appearance. An array indexed by
 * those numbers makes it a map. Zero is an empty table. */
#ifndef FL_BASE_TABLES_INTERN_H
#define FL_BASE_TABLES_INTERN_H

#include "base/alloc.h"
#include "base/arena.h"

typedef struct {
    FL_VEC(fl_str) keys; /* copies, by number */
    uint64_t *slots;     /* high half: part of the hash; low half: number + 1 */
    size_t slot_count;
    fl_arena arena;
} fl_intern;

/* The key's number. It is new if it equals the count of keys before the call. */
size_t fl_intern_add(fl_intern *table, fl_str key);
/* Adds the key, and tells whether it was missing. */
static inline bool fl_intern_is_new(fl_intern *table, fl_str key)
{
    size_t known = table->keys.count;
    return fl_intern_add(table, key) == known;
}

/* The key's number, or FL_NONE. Any number of threads may search at once. */
size_t fl_intern_find(const fl_intern *table, fl_str key);
/* Empties the table and keeps its memory. */
void fl_intern_clear(fl_intern *table);
void fl_intern_free(fl_intern *table);

#endif
