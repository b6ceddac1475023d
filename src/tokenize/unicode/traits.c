#include "tokenize/unicode/traits.h"

#include <utf8proc.h>

#include "base/oniguruma.h"
#include "tokenize/text.h"
#include "tokenize/unicode/table.h"

_Atomic uint32_t tk_known_traits[0x110000];

static uint32_t from_table(uint32_t code)
{
    size_t low = 0, high = FL_COUNT(runs);
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(runs[middle] >> 8 <= code ? &low : &high) = middle;
    }
    return kinds[runs[low] & 0xFF];
}

static size_t find_lower(uint32_t code, uint32_t out[4])
{
    for (size_t i = 0; code >= new_capitals[0] && i < FL_COUNT(new_capitals); i += 2) {
        if (new_capitals[i] == code) {
            out[0] = new_capitals[i + 1];
            return 1;
        }
    }
    return fl_code_recase(code, FL_LOWER, out);
}

/* Oniguruma calls all that is assigned printable, but for controls and the ends of lines. */
static bool is_too_new(uint32_t code, uint32_t traits)
{
    return code >= 0xA0 && !(traits & TK_SPACE) &&
           !ONIG_ENCODING_UTF8->is_code_ctype(code, ONIGENC_CTYPE_PRINT) != !(traits & TK_ASSIGNED);
}

uint32_t tk_look_up_traits(uint32_t code)
{
    uint32_t traits = from_table(code) | TK_LOOKED_UP | (tk_is_space(code) ? TK_SPACE : 0U),
             lower[4];
    unsigned bound = utf8proc_get_property((int32_t)code)->boundclass;
    if (find_lower(code, lower) > 1 || lower[0] != code)
        traits |= TK_CAPITAL;
    if (!(traits & (TK_EXTENDS | TK_PREPENDS)) &&
        (bound == UTF8PROC_BOUNDCLASS_OTHER || bound == UTF8PROC_BOUNDCLASS_LV ||
         bound == UTF8PROC_BOUNDCLASS_LVT))
        traits |= TK_ALONE;
    if (is_too_new(code, traits))
        traits |= TK_TOO_NEW;
    atomic_store_explicit(&tk_known_traits[code], traits, memory_order_relaxed);
    return traits;
}

size_t tk_find_traits(fl_str text, size_t at, uint32_t traits)
{
    while (at < text.len) {
        size_t start = at;
        if (text.ptr[at] & 0x80) {
            if (tk_traits(tk_next_code(text, &at)) & traits)
                return start;
        } else if (text.len - at >= FL_BLOCK) {
            at += (size_t)__builtin_ctz(fl_block_below(text.ptr + at, 0) | 1U << FL_BLOCK);
            while (at - start >= FL_BLOCK && text.len - at >= FL_BLOCK &&
                   !fl_block_below(text.ptr + at, 0))
                at += FL_BLOCK;
        } else {
            at++;
        }
    }
    return text.len;
}

size_t tk_lower(uint32_t code, uint32_t out[4])
{
    out[0] = code;
    return tk_traits(code) & TK_CAPITAL ? find_lower(code, out) : 1;
}
