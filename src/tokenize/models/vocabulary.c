#include "tokenize/models/vocabulary.h"

#include "base/tables/hash.h"
#include "base/tables/pages.h"
#include "tokenize/tokenizer.h"

/* Of a token and its two slots. */
#define TOKEN_SIZE (sizeof(tk_key) + 2 * sizeof(uint32_t))

static uint32_t *slot_for(const tk_vocabulary *vocabulary, fl_str token)
{
    size_t mask = 2 * vocabulary->capacity - 1, at = fl_hash_bytes(token.ptr, token.len, 0) & mask;
    while (vocabulary->slots[at] &&
           !fl_str_eq(tk_key_text(vocabulary->tokens[vocabulary->slots[at] - 1]), token))
        at = (at + 1) & mask;
    return &vocabulary->slots[at];
}

void tk_vocabulary_reserve(tk_vocabulary *vocabulary, size_t count)
{
    if (count <= vocabulary->capacity)
        return;
    tk_vocabulary old = *vocabulary;
    for (vocabulary->capacity = 128; vocabulary->capacity < count;)
        vocabulary->capacity *= 2;
    vocabulary->tokens = fl_pages_new(vocabulary->capacity * TOKEN_SIZE);
    vocabulary->slots = (void *)(vocabulary->tokens + vocabulary->capacity);
    for (uint32_t i = 0; i < old.count; i++) {
        vocabulary->tokens[i] = old.tokens[i];
        *slot_for(vocabulary, tk_key_text(old.tokens[i])) = i + 1;
    }
    fl_pages_free(old.tokens, old.capacity * TOKEN_SIZE);
}

fl_str tk_vocabulary_put(tk_vocabulary *vocabulary, fl_str token, uint32_t id)
{
    tk_vocabulary_reserve(vocabulary, vocabulary->count + 1);
    uint32_t *slot = slot_for(vocabulary, token);
    if (!*slot) {
        vocabulary->tokens[vocabulary->count++] =
            (tk_key){fl_arena_str(&vocabulary->arena, token).ptr, .len = (uint32_t)token.len};
        *slot = (uint32_t)vocabulary->count;
    }
    vocabulary->tokens[*slot - 1].value = id;
    return tk_key_text(vocabulary->tokens[*slot - 1]);
}

uint32_t tk_vocabulary_id(const tk_vocabulary *vocabulary, fl_str token)
{
    uint32_t place = vocabulary->count > 0 ? *slot_for(vocabulary, token) : 0;
    return place ? vocabulary->tokens[place - 1].value : FL_NO_TOKEN;
}

void tk_vocabulary_free(tk_vocabulary *vocabulary)
{
    fl_pages_free(vocabulary->tokens, vocabulary->capacity * TOKEN_SIZE);
    fl_arena_free(&vocabulary->arena);
}
