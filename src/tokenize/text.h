/* Text in which every byte knows the code point of the original that it came from. */
#ifndef FL_TOKENIZE_TEXT_H
#define FL_TOKENIZE_TEXT_H

#include "base/scan.h"
#include "base/unicode.h"
#include "tokenize/unicode/traits.h"

typedef struct {
    const char *ptr;
    size_t len;
    const uint32_t *origins;
} tk_piece;

/* Zero is empty. TK_SLACK bytes past the end may be read, so words load without a loop. */
typedef struct {
    char *bytes;
    uint32_t *origins;
    size_t len, capacity;
    size_t counted; /* of an original: so many origins are 0, 1, 2 and so on already */
} tk_text;

/* The bytes that splitters look at together. */
#define TK_WINDOW 64
#define TK_SLACK TK_WINDOW

/* What SentencePiece writes for a space. */
#define TK_SPACE_MARK "\xE2\x96\x81"

static inline fl_str tk_str(tk_piece piece)
{
    return (fl_str){piece.ptr, piece.len};
}

static inline tk_piece tk_slice(tk_piece piece, size_t start, size_t end)
{
    return (tk_piece){piece.ptr + start, end - start, piece.origins + start};
}

static inline tk_piece tk_view(const tk_text *text)
{
    return (tk_piece){text->bytes, text->len, text->origins};
}

void tk_grow(tk_text *text, size_t extra);

static inline void tk_reserve(tk_text *text, size_t extra)
{
    if (FL_UNLIKELY(text->len + extra + TK_SLACK > text->capacity))
        tk_grow(text, extra);
}

static inline void tk_add(tk_text *text, fl_str bytes, uint32_t origin)
{
    tk_reserve(text, bytes.len);
    char *to = text->bytes + text->len;
    uint32_t *origins = text->origins + text->len;
    for (size_t i = 0; i < bytes.len; i++) {
        to[i] = bytes.ptr[i];
        origins[i] = origin;
    }
    text->len += bytes.len;
}

void tk_add_code(tk_text *text, uint32_t code, uint32_t origin);

/* The piece is part of another tk_text, whose slack lets a short one be copied without a branch. */
static inline void tk_copy(tk_text *text, tk_piece piece)
{
    enum { SHORT = 16 };
    tk_reserve(text, piece.len);
    char *bytes = text->bytes + text->len;
    uint32_t *origins = text->origins + text->len;
    text->len += piece.len;
    if (piece.len <= SHORT) {
        memcpy(bytes, piece.ptr, SHORT);
        memcpy(origins, piece.origins, SHORT * sizeof *origins);
    } else {
        memcpy(bytes, piece.ptr, piece.len);
        memcpy(origins, piece.origins, piece.len * sizeof *origins);
    }
}

/* Makes `text` the original. */
void tk_start(tk_text *text, fl_str original);
/* The same, but the origins only tell the first character from the others. */
void tk_start_unplaced(tk_text *text, fl_str original);
void tk_text_free(tk_text *text);

/* How many of a block's first bytes lie between `least` and the tilde. */
static inline size_t tk_printable_run(const char *block, signed char least)
{
    return (size_t)__builtin_ctz(fl_block_below(block, least) | ~fl_block_below(block, 0x7F));
}

/* Unicode's White_Space, which is Rust's and Oniguruma's; Python adds four controls. */
static inline bool tk_is_space(uint32_t code)
{
    return fl_code_is_space(code) && (code < 0x1C || code > 0x1F);
}

static inline bool tk_is_punctuation(uint32_t code)
{
    return tk_traits(code) & TK_PUNCTUATION;
}

static inline bool tk_is_word(uint32_t code)
{
    return tk_traits(code) & TK_WORD;
}

/* Where the white space at that end of `text` stops. */
size_t tk_after_spaces(fl_str text);
size_t tk_before_spaces(fl_str text);

/* The printable character that byte-level tokenizers write for a byte. */
static inline uint32_t tk_byte_character(unsigned char byte)
{
    return byte <= ' '                    ? 0x100U + byte
           : byte >= 0x7F && byte <= 0xA0 ? 0x121U + byte - 0x7F
           : byte == 0xAD                 ? 0x143
                                          : byte;
}

#endif
