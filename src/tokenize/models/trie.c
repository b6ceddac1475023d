#include "tokenize/models/trie.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/tables/pages.h"

#define BYTES 256
/* Up to this many keys, sorting by insertion beats counting. */
#define FEW_KEYS 32

/* A node whose children are still to place, and the keys that pass through it. */
typedef struct {
    uint32_t node, depth;
    size_t first, count;
} branch;

typedef struct {
    tk_trie trie;
    tk_key *keys, *spare;
    FL_VEC(branch) waiting;
    /* Both only rise, so building takes linear time. A node's only child fills a gap that
     * larger families left. */
    uint32_t first_free, last_base;
} builder;

/* Makes all that a step from `base` can reach exist. */
static void reach(tk_trie *trie, size_t base)
{
    if (base + BYTES <= trie->capacity)
        return;
    tk_trie grown = {fl_pages_new(2 * trie->capacity * sizeof(tk_cell)), 2 * trie->capacity};
    memcpy(grown.cells, trie->cells, trie->capacity * sizeof(tk_cell));
    tk_trie_free(trie);
    *trie = grown;
}

/* 0 if the key ends before this byte. */
static inline unsigned rank_at(const tk_key *key, uint32_t depth)
{
    return depth < key->len ? 1U + (unsigned char)key->ptr[depth] : 0;
}

/* Keeps the order of equal ones. */
static void sort_by_byte(tk_key *keys, size_t count, uint32_t depth, tk_key *spare)
{
    if (count <= FEW_KEYS) {
        for (size_t i = 1, at; i < count; i++) {
            tk_key key = keys[i];
            unsigned rank = rank_at(&key, depth);
            for (at = i; at > 0 && rank_at(&keys[at - 1], depth) > rank; at--)
                keys[at] = keys[at - 1];
            keys[at] = key;
        }
        return;
    }
    uint32_t starts[BYTES + 2] = {0};
    for (size_t i = 0; i < count; i++)
        starts[rank_at(&keys[i], depth) + 1]++;
    for (size_t rank = 1; rank <= BYTES; rank++)
        starts[rank] += starts[rank - 1];
    for (size_t i = 0; i < count; i++)
        spare[starts[rank_at(&keys[i], depth)]++] = keys[i];
    memcpy(keys, spare, count * sizeof *keys);
}

static uint32_t base_for_one(builder *b, unsigned char byte)
{
    for (; b->trie.cells[b->first_free].parent; b->first_free++)
        reach(&b->trie, b->first_free + 2);
    return b->first_free - byte;
}

static uint32_t base_for_many(builder *b, const unsigned char *bytes, size_t count)
{
    for (b->last_base = FL_MAX(b->last_base, b->first_free - bytes[0]);; b->last_base++) {
        reach(&b->trie, b->last_base);
        uint32_t taken = 0;
        for (size_t i = 0; i < count; i++)
            taken |= b->trie.cells[b->last_base + bytes[i]].parent;
        if (!taken)
            return b->last_base;
    }
}

static uint32_t add_child(tk_cell *cells, uint32_t node, uint32_t base, unsigned char byte)
{
    cells[node].base = base;
    cells[base + byte].parent = node;
    return base + byte;
}

static void place_tail(builder *b, uint32_t node, tk_key key, uint32_t depth)
{
    for (; depth < key.len; depth++) {
        unsigned char byte = (unsigned char)key.ptr[depth];
        uint32_t base = base_for_one(b, byte);
        node = add_child(b->trie.cells, node, base, byte);
    }
    b->trie.cells[node].value = key.value + 1;
}

static void place_children(builder *b, branch from)
{
    tk_key *keys = b->keys + from.first;
    unsigned char bytes[BYTES];
    size_t starts[BYTES + 1], count = 0;
    sort_by_byte(keys, from.count, from.depth, b->spare);
    for (size_t i = 0, before = 0; i < from.count; i++) {
        unsigned rank = rank_at(&keys[i], from.depth);
        if (rank == 0)
            b->trie.cells[from.node].value = keys[i].value + 1;
        if (rank != before) {
            bytes[count] = (unsigned char)(rank - 1);
            starts[count++] = i;
        }
        before = rank;
    }
    if (count == 0)
        return;
    starts[count] = from.count;
    uint32_t base = count == 1 ? base_for_one(b, bytes[0]) : base_for_many(b, bytes, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t child = add_child(b->trie.cells, from.node, base, bytes[i]);
        FL_PUSH(b->waiting,
                (branch){child, from.depth + 1, from.first + starts[i], starts[i + 1] - starts[i]});
    }
}

tk_trie tk_trie_build(tk_key *keys, size_t count)
{
    size_t capacity = 4 * count + 4 * (size_t)BYTES;
    /* No child lies in the first cells, where steps from a leaf land. */
    builder b = {{fl_pages_new(capacity * sizeof(tk_cell)), capacity},
                 keys,
                 fl_malloc(count * sizeof *keys),
                 .first_free = BYTES};
    FL_PUSH(b.waiting, (branch){TK_ROOT, .count = count});
    while (b.waiting.count > 0) {
        branch next = b.waiting.items[--b.waiting.count];
        if (next.count == 1)
            place_tail(&b, next.node, keys[next.first], next.depth);
        else if (next.count > 1)
            place_children(&b, next);
    }
    free(b.waiting.items);
    free(b.spare);
    return b.trie;
}

void tk_trie_free(tk_trie *trie)
{
    fl_pages_free(trie->cells, trie->capacity * sizeof(tk_cell));
}

uint32_t tk_trie_node(const tk_trie *trie, fl_str text)
{
    uint32_t node = TK_ROOT;
    for (size_t i = 0; i < text.len; i++)
        if (!tk_trie_step(trie->cells, &node, text.ptr[i]))
            return TK_NOWHERE;
    return node;
}
