/* Characters as `tokenizers` sees them. Its parts have tables of Unicode versions from 8 to 17, so
 * no one library agrees with it; table.h records its answers. */
#ifndef FL_TOKENIZE_UNICODE_TRAITS_H
#define FL_TOKENIZE_UNICODE_TRAITS_H

#include <stdatomic.h>

#include "base/utf8.h"

enum {
    /* In patterns. */
    TK_ASSIGNED = 1 << 0,
    TK_LETTER = 1 << 1,
    TK_NUMBER = 1 << 2,
    /* In pre-tokenizers. */
    TK_NUMERIC = 1 << 3,
    TK_WORD = 1 << 4,
    TK_PUNCTUATION = 1 << 5, /* as BERT has it: every ASCII symbol counts */
    /* What BERT's cleaning, its stripping of accents, and StripAccents remove. */
    TK_CONTROL = 1 << 6,
    TK_NONSPACING = 1 << 7,
    TK_MARK = 1 << 8,
    /* That form changes the character, even alone. */
    TK_NOT_NFD = 1 << 9,
    TK_NOT_NFC = 1 << 10,
    TK_NOT_NFKD = 1 << 11,
    TK_NOT_NFKC = 1 << 12,
    TK_COMBINES = 1 << 13, /* it has a combining class */
    TK_JOINS = 1 << 14,    /* it may be composed with what is before it, or moved past that */
    /* It is one grapheme with the character before, or with that after. */
    TK_EXTENDS = 1 << 15,
    TK_PREPENDS = 1 << 16,
    TK_SCRIPTED = 1 << 17, /* UnicodeScripts knows its script */
    /* The rest are not from the table. */
    TK_SPACE = 1 << 18,
    TK_CAPITAL = 1 << 19, /* lower case changes it */
    TK_ALONE = 1 << 20,   /* two such are never one grapheme */
    TK_TOO_NEW = 1 << 21, /* assigned for the Oniguruma of `tokenizers` or for ours, not both */
    TK_LOOKED_UP = 1 << 22,
};

/* By code point; 0 until first asked for. Threads that race store the same. */
extern _Atomic uint32_t tk_known_traits[0x110000];

uint32_t tk_look_up_traits(uint32_t code);

static inline uint32_t tk_traits(uint32_t code)
{
    uint32_t known = atomic_load_explicit(&tk_known_traits[code], memory_order_relaxed);
    return FL_LIKELY(known) ? known : tk_look_up_traits(code);
}

/* fl_utf8_next, quicker for the characters of two and three bytes. */
static inline uint32_t tk_next_code(fl_str text, size_t *at)
{
    const unsigned char *bytes = (const unsigned char *)text.ptr + *at;
    if (bytes[0] < 0xC2 || bytes[0] >= 0xF0 || text.len - *at < 3)
        return fl_utf8_next(text, at);
    uint32_t code = (bytes[0] & 0x1FU) << 6 | (bytes[1] & 0x3FU);
    *at += bytes[0] < 0xE0 ? 2 : 3;
    return bytes[0] < 0xE0 ? code : code << 6 | (bytes[2] & 0x3FU);
}

/* Where the first character from `at` on that is not ASCII and has one of `traits` starts, or else
 * the text's length. */
size_t tk_find_traits(fl_str text, size_t at, uint32_t traits);
/* Writes the one or two code points of the small letter, and returns how many. */
size_t tk_lower(uint32_t code, uint32_t out[4]);

#endif
