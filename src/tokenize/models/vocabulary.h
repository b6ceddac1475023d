/* Tokens and their ids. Unlike an fl_intern it can be given its size, and it lies on large pages,
 * so a model loads sooner. Zero is empty. */
#ifndef FL_TOKENIZE_MODELS_VOCABULARY_H
#define FL_TOKENIZE_MODELS_VOCABULARY_H

#include "base/arena.h"
#include "tokenize/models/trie.h"

typedef struct {
    tk_key *tokens; /* in the order they came; a value is an id */
    size_t count, capacity;
    uint32_t *slots; /* twice the capacity; each is 0, or a place in `tokens` plus 1 */
    fl_arena arena;
} tk_vocabulary;

/* Makes room for `count` in all. */
void tk_vocabulary_reserve(tk_vocabulary *vocabulary, size_t count);
/* Adds the token or gives it another id, and returns the vocabulary's copy of it. */
fl_str tk_vocabulary_put(tk_vocabulary *vocabulary, fl_str token, uint32_t id);
/* FL_NO_TOKEN if there is no such token. */
uint32_t tk_vocabulary_id(const tk_vocabulary *vocabulary, fl_str token);
void tk_vocabulary_free(tk_vocabulary *vocabulary);

#endif
