/* WordLevel, which knows whole words, and WordPiece, which takes the longest token each time. */
#include <stdlib.h>

#include "base/utf8.h"
#include "tokenize/models/model.h"
#include "tokenize/tokenizer.h"

static bool whole_word(uint32_t id, fl_str word, tk_scratch *scratch)
{
    scratch->parts.count = 0;
    FL_PUSH(scratch->parts, (tk_part){id, 0, (uint32_t)word.len, false});
    return id != FL_NO_TOKEN;
}

static bool run_word_level(const tk_model *self, fl_str word, tk_scratch *scratch)
{
    uint32_t id = tk_model_id(self, word);
    return whole_word(id == FL_NO_TOKEN ? self->unknown_id : id, word, scratch);
}

static bool run_wordpiece(const tk_model *self, fl_str word, tk_scratch *scratch)
{
    if (word.len > self->longest_word && fl_utf8_length(word) > self->longest_word)
        return whole_word(self->unknown_id, word, scratch);
    for (size_t at = 0, len; at < word.len; at += len) {
        uint32_t id = 0;
        if (!(len = tk_trie_longest(&self->trie, at ? self->after_prefix : TK_ROOT,
                                    fl_str_from(word, at), &id)))
            return whole_word(self->unknown_id, word, scratch);
        FL_PUSH(scratch->parts, (tk_part){id, (uint32_t)at, (uint32_t)(at + len), false});
    }
    return true;
}

void tk_make_word_level(tk_model *model)
{
    model->run = run_word_level;
    model->name = "WordLevel";
}

void tk_make_wordpiece(tk_model *model)
{
    size_t count = model->vocabulary.count;
    tk_key *keys = fl_malloc(count * sizeof *keys);
    if (count > 0)
        memcpy(keys, model->vocabulary.tokens, count * sizeof *keys);
    model->run = run_wordpiece;
    model->name = "WordPiece";
    model->trie = tk_trie_build(keys, count);
    model->after_prefix = tk_trie_node(&model->trie, model->prefix);
    free(keys);
}
