/* Byte-level BPE for many words at once. Each merge of a word waits for memory that the one before
 * named, so words take turns, and their waits overlap. */
#ifndef FL_TOKENIZE_MODELS_BYTE_MERGES_H
#define FL_TOKENIZE_MODELS_BYTE_MERGES_H

#include "tokenize/models/model.h"

#define TK_LONGEST_MERGED 255
#define TK_MERGED_BYTES 2048

typedef struct tk_byte_merges tk_byte_merges;

/* Words that lie end to end, a byte to a cell, from cell 1. A token is in its first byte's cell. */
typedef struct {
    size_t used, run_count;
    uint32_t ids[TK_MERGED_BYTES + 2];
    uint16_t next[TK_MERGED_BYTES + 2], previous[TK_MERGED_BYTES + 2];
    /* The rank of the merge with the next token, and below it the byte's place in its word. */
    uint32_t orders[TK_MERGED_BYTES + 32];
    /* The parts of words that may still merge. No token reaches from one into another. */
    struct tk_run {
        _Alignas(8) uint16_t word;
        uint16_t start, end;
    } runs[TK_MERGED_BYTES];
} tk_merging;

/* NULL if the model is no BPE with a token for each byte, or is too large. */
tk_byte_merges *tk_byte_merges_new(const tk_model *model);
/* Accepts NULL. */
void tk_byte_merges_free(tk_byte_merges *merges);

static inline void tk_merging_start(tk_merging *merging)
{
    merging->used = 1;
    merging->run_count = 0;
}

static inline bool tk_merging_fits(const tk_merging *merging, fl_str word)
{
    return merging->used + word.len <= TK_MERGED_BYTES;
}

/* The word fits, and has from 1 to TK_LONGEST_MERGED bytes. */
void tk_merging_add(tk_merging *merging, const tk_byte_merges *merges, fl_str word);
void tk_merging_finish(tk_merging *merging, const tk_byte_merges *merges);

#endif
