#include "tokenize/added.h"

#include <stdlib.h>

#include "base/scan.h"
#include "base/utf8.h"
#include "tokenize/text.h"

void tk_added_put(tk_added *added, tk_added_token token, fl_arena *arena)
{
    token.content = fl_arena_str(arena, token.content);
    if (token.content.len > 0)
        FL_PUSH(added->tokens, token);
}

void tk_added_finish(tk_added *added)
{
    if (added->tokens.count == 0)
        return;
    tk_key *keys = fl_calloc(added->tokens.count, sizeof *keys);
    bool starts[256] = {false};
    for (uint32_t i = 0; i < added->tokens.count; i++) {
        fl_str content = added->tokens.items[i].content;
        keys[i] = (tk_key){content.ptr, (uint32_t)content.len, i};
        if (starts[(unsigned char)content.ptr[0]])
            continue;
        starts[(unsigned char)content.ptr[0]] = true;
        for (size_t k = added->first_byte_count++; k < FL_COUNT(added->first_bytes); k++)
            added->first_bytes[k] = content.ptr[0];
    }
    added->trie = tk_trie_build(keys, added->tokens.count);
    free(keys);
}

void tk_added_free(tk_added *added)
{
    tk_trie_free(&added->trie);
    free(added->tokens.items);
}

static bool touches_word(fl_str text, size_t start, size_t end)
{
    return (start > 0 &&
            tk_is_word(fl_utf8_next(text, &(size_t){fl_utf8_previous(text, start)}))) ||
           (end < text.len && tk_is_word(fl_utf8_next(text, &end)));
}

const tk_added_token *tk_added_find(const tk_added *added, fl_str text, size_t *at)
{
    const char *first = added->first_bytes, *end = text.ptr + text.len;
    for (size_t next = *at; added->tokens.count > 0 && next < text.len;) {
        size_t start =
            added->first_byte_count > FL_COUNT(added->first_bytes)
                ? next
                : (size_t)(fl_scan_for(text.ptr + next, end, first[0], first[1], first[2]) -
                           text.ptr);
        uint32_t index;
        size_t len = tk_trie_longest(&added->trie, TK_ROOT, fl_str_from(text, start), &index);
        next = start + FL_MAX(len, 1);
        if (len > 0 && !added->tokens.items[index].is_text &&
            !(added->tokens.items[index].single_word && touches_word(text, start, next))) {
            *at = next;
            return &added->tokens.items[index];
        }
    }
    return NULL;
}
