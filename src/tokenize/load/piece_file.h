/* A SentencePiece .model, which is a protocol buffer, taken apart. */
#ifndef FL_TOKENIZE_LOAD_PIECE_FILE_H
#define FL_TOKENIZE_LOAD_PIECE_FILE_H

#include "tokenize/load/description.h"

enum {
    TK_NORMAL_PIECE = 1,
    TK_UNKNOWN_PIECE,
    TK_CONTROL_PIECE,
    TK_USER_PIECE,
    TK_UNUSED_PIECE,
    TK_BYTE_PIECE
};
enum { TK_UNIGRAM_PIECES = 1, TK_BPE_PIECES, TK_WORD_PIECES, TK_CHARACTER_PIECES };

typedef struct {
    fl_str text;
    float score;
    uint64_t kind;
} tk_scored_piece;

typedef struct {
    tk_scored_piece *pieces;
    size_t count;
    uint32_t unknown_id;
    uint64_t type;
    fl_str rules;          /* precompiled, for normalizing */
    bool splits_at_spaces; /* no piece has a mark after its start */
    bool marks_starts;     /* a space becomes a mark at the start of the next word, as is usual */
    bool byte_fallback, adds_space, squeezes_spaces;
} tk_piece_file;

/* Reads the description's bytes, and borrows from it. */
FL_MUST_USE bool tk_read_piece_file(tk_description *self, tk_piece_file *out, fl_error *err);

#endif
