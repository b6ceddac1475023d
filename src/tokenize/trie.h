/* A table from a pair of numbers to a pair, and a trie of bytes made of one. Zero is empty. */
#ifndef FL_TOKENIZE_TRIE_H
#define FL_TOKENIZE_TRIE_H

#include "base/hash.h"

typedef struct {
    uint64_t key; /* plus 1, so that 0 is free */
    uint32_t first, second;
} tk_entry;

typedef struct {
    tk_entry *entries;
    size_t count, mask;
} tk_table;

static inline tk_entry *tk_slot(const tk_table *table, uint64_t key)
{
    size_t at = (key * FL_GOLDEN_GAMMA) >> 32 & table->mask;
    while (table->entries[at].key != key && table->entries[at].key)
        at = (at + 1) & table->mask;
    return &table->entries[at];
}

static inline const tk_entry *tk_find(const tk_table *table, uint32_t a, uint32_t b)
{
    const tk_entry *entry = table->entries ? tk_slot(table, ((uint64_t)a << 32 | b) + 1) : NULL;
    return entry && entry->key ? entry : NULL;
}

void tk_table_reserve(tk_table *table, size_t count);
/* A new entry holds zeros. It moves when another is added. */
tk_entry *tk_put(tk_table *table, uint32_t a, uint32_t b);

/* In a trie the key is a node and a byte. `first` is the next node, and `second` the value of
 * the text that ends there, plus 1. These two nodes are roots. */
enum { TK_ROOT, TK_OTHER_ROOT };

void tk_trie_add(tk_table *trie, uint32_t root, fl_str text, uint32_t value);

/* The length of the longest stored prefix of `text`, or 0. */
static inline size_t tk_trie_longest(const tk_table *trie, uint32_t root, fl_str text,
                                     uint32_t *value)
{
    size_t longest = 0;
    const tk_entry *edge;
    for (size_t i = 0; i < text.len && (edge = tk_find(trie, root, (unsigned char)text.ptr[i]));
         i++) {
        root = edge->first;
        if (edge->second) {
            longest = i + 1;
            *value = edge->second - 1;
        }
    }
    return longest;
}

#endif
