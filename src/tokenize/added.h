/* Added tokens, which are cut out of a text before the rest of the tokenizer sees it. */
#ifndef FL_TOKENIZE_ADDED_H
#define FL_TOKENIZE_ADDED_H

#include "base/alloc.h"
#include "base/arena.h"
#include "tokenize/models/trie.h"

typedef struct {
    fl_str content;
    uint32_t id;
    bool single_word, lstrip, rstrip;
    bool is_text; /* it is passed over, with any shorter token inside it: split_special_tokens */
    bool is_special;
} tk_added_token;

/* Zero is empty. */
typedef struct {
    FL_VEC(tk_added_token) tokens;
    tk_trie trie;        /* to indexes of `tokens` */
    char first_bytes[3]; /* of all tokens, if there are no more; repeated to fill it */
    size_t first_byte_count;
} tk_added;

/* Copies the token's content to `arena`. */
void tk_added_put(tk_added *added, tk_added_token token, fl_arena *arena);
/* Call it after the last token, and before any search. */
void tk_added_finish(tk_added *added);
void tk_added_free(tk_added *added);

/* The leftmost and longest token at or after `*at`, or NULL. Its content is then the bytes before
 * `*at`. */
const tk_added_token *tk_added_find(const tk_added *added, fl_str text, size_t *at);

#endif
