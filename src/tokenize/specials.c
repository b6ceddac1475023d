#include "tokenize/specials.h"

#include <stdlib.h>

#include "tokenize/tokenizer_internal.h"

struct fl_specials {
    tk_added tokens;
    bool *is_special; /* by id */
    uint32_t id_count;
    fl_arena arena;
};

static void add_specials(fl_specials *specials, const fl_tokenizer *tokenizer,
                         const tk_added *added)
{
    for (size_t i = 0; i < added->tokens.count; i++) {
        tk_added_token token = added->tokens.items[i];
        if (!token.is_special || token.id >= specials->id_count)
            continue;
        /* It is sought in texts that no normalizer has seen. */
        token.content = fl_tokenizer_spelling(tokenizer, token.id);
        tk_added_put(&specials->tokens, token, &specials->arena);
        specials->is_special[token.id] = true;
    }
}

fl_specials *fl_specials_new(const fl_tokenizer *tokenizer)
{
    fl_specials *specials = FL_NEW(fl_specials);
    specials->id_count = tokenizer->facts.id_count;
    specials->is_special = fl_arena_zero(&specials->arena, specials->id_count, sizeof(bool));
    add_specials(specials, tokenizer, &tokenizer->raw_added);
    add_specials(specials, tokenizer, &tokenizer->normalized_added);
    tk_added_finish(&specials->tokens);
    return specials;
}

void fl_specials_free(fl_specials *specials)
{
    if (!specials)
        return;
    tk_added_free(&specials->tokens);
    fl_arena_free(&specials->arena);
    free(specials);
}

bool fl_specials_have(const fl_specials *specials, uint32_t id)
{
    return id < specials->id_count && specials->is_special[id];
}

fl_str fl_specials_find(const fl_specials *specials, fl_str text, size_t *at)
{
    const tk_added_token *token = tk_added_find(&specials->tokens, text, at);
    return token ? token->content : FL_STR("");
}
