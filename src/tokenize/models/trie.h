/* A trie of UTF-8 texts as a double array: a step is one addition and one comparison. It is built
 * once, from all its keys. */
#ifndef FL_TOKENIZE_MODELS_TRIE_H
#define FL_TOKENIZE_MODELS_TRIE_H

#include "base/str.h"

typedef struct {
    uint32_t base;   /* plus a byte, the cell of that child */
    uint32_t parent; /* 0 if the cell is free */
    uint32_t value;  /* of the text that ends here, plus 1; else 0 */
} tk_cell;

typedef struct {
    tk_cell *cells;
    size_t capacity;
} tk_trie;

typedef struct {
    const char *ptr;
    uint32_t len, value;
} tk_key;

static inline fl_str tk_key_text(tk_key key)
{
    return (fl_str){key.ptr, key.len};
}

/* Cells: that of the empty text, and one from which every step fails. */
enum { TK_ROOT = 1, TK_NOWHERE };

/* Reorders the keys, whose values are below UINT32_MAX. Of equal ones the last counts. */
tk_trie tk_trie_build(tk_key *keys, size_t count);
/* Accepts a zeroed trie. */
void tk_trie_free(tk_trie *trie);

/* Moves `*node` to a child; false if there is none. */
static inline bool tk_trie_step(const tk_cell *cells, uint32_t *node, char byte)
{
    uint32_t parent = *node;
    *node = cells[parent].base + (unsigned char)byte;
    return cells[*node].parent == parent;
}

/* The node that `text` leads to from the root. */
uint32_t tk_trie_node(const tk_trie *trie, fl_str text);

/* The length of the longest prefix of `text` that leads from `node` to a key, or 0. */
static inline size_t tk_trie_longest(const tk_trie *trie, uint32_t node, fl_str text,
                                     uint32_t *value)
{
    size_t longest = 0;
    uint32_t found = 0;
    for (size_t i = 0; i < text.len && tk_trie_step(trie->cells, &node, text.ptr[i]); i++) {
        longest = trie->cells[node].value ? i + 1 : longest;
        found = trie->cells[node].value ? trie->cells[node].value : found;
    }
    *value = found - 1;
    return longest;
}

#endif
