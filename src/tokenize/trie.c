#include "tokenize/trie.h"

#include <stdlib.h>

#include "base/alloc.h"

void tk_table_reserve(tk_table *table, size_t count)
{
    size_t size = table->entries ? table->mask + 1 : 0, wanted = 16;
    if (count * 3 < size * 2)
        return;
    while (count * 3 >= wanted * 2)
        wanted *= 2;
    tk_entry *old = table->entries;
    table->entries = fl_calloc(wanted, sizeof *old);
    table->mask = wanted - 1;
    for (size_t i = 0; i < size; i++)
        if (old[i].key)
            *tk_slot(table, old[i].key) = old[i];
    free(old);
}

tk_entry *tk_put(tk_table *table, uint32_t a, uint32_t b)
{
    tk_table_reserve(table, table->count + 1);
    uint64_t key = ((uint64_t)a << 32 | b) + 1;
    tk_entry *entry = tk_slot(table, key);
    table->count += !entry->key;
    entry->key = key;
    return entry;
}

void tk_trie_add(tk_table *trie, uint32_t root, fl_str text, uint32_t value)
{
    for (size_t i = 0; i < text.len; i++) {
        tk_entry *edge = tk_put(trie, root, (unsigned char)text.ptr[i]);
        root = edge->first = edge->first ? edge->first : TK_OTHER_ROOT + (uint32_t)trie->count;
        edge->second = i + 1 == text.len ? value + 1 : edge->second;
    }
}
