#include "tokenize/models/model.h"

#include <stdio.h>
#include <stdlib.h>

#include "tokenize/tokenizer.h"

void tk_model_reserve(tk_model *model, size_t count)
{
    tk_vocabulary_reserve(&model->vocabulary, count);
    FL_RESERVE(model->spellings, count);
}

void tk_model_add(tk_model *model, fl_str token, uint32_t id, bool added)
{
    token = added ? fl_arena_str(&model->vocabulary.arena, token)
                  : tk_vocabulary_put(&model->vocabulary, token, id);
    while (model->spellings.count <= id)
        FL_PUSH(model->spellings, FL_STR(""));
    model->spellings.items[id] = token;
}

bool tk_fall_back(const tk_model *model, fl_str bytes, uint32_t start, bool shares,
                  tk_scratch *scratch)
{
    for (size_t i = 0; i < bytes.len; i++)
        if (!model->byte_fallback || model->byte_ids[(unsigned char)bytes.ptr[i]] == FL_NO_TOKEN)
            return false;
    for (uint32_t i = 0; i < bytes.len; i++)
        FL_PUSH(scratch->parts,
                (tk_part){model->byte_ids[(unsigned char)bytes.ptr[i]], start + (shares ? 0 : i),
                          start + (shares ? (uint32_t)bytes.len : i + 1), false});
    return true;
}

void tk_find_byte_tokens(tk_model *model)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        char token[8];
        snprintf(token, sizeof token, "<0x%02X>", byte);
        model->byte_ids[byte] = tk_model_id(model, fl_cstr(token));
    }
}

void tk_model_free(tk_model *model)
{
    tk_vocabulary_free(&model->vocabulary);
    free(model->spellings.items);
    free(model->scores.items);
    free(model->scores_by_value);
    tk_trie_free(&model->trie);
    tk_merges_free(&model->merges);
}
