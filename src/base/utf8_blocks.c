#include "base/utf8_blocks.h"

#include "base/utf8.h"
#include "base/wide.h"

/* A character has at most three bytes before its last. */
enum { LOOK_BACK = 3 };

#ifdef FL_AVX2_BYTES
typedef signed char bytes __attribute__((vector_size(FL_AVX2_BYTES)));

FL_AVX2 static inline bytes load(const char *at)
{
    bytes loaded;
    memcpy(&loaded, at, sizeof loaded);
    return loaded;
}

#define BYTE(c) ((signed char)(c))

/* A byte continues a character exactly if a lead byte before it says so. Bytes count as signed, so
 * those outside ASCII are negative and keep their order. */
FL_AVX2 static inline bool has_fault(const char *at)
{
    bytes own = load(at), first = load(at - 1), second = load(at - 2), third = load(at - 3);
    bytes expected = ((first >= BYTE(0xC0)) & first) | ((second >= BYTE(0xE0)) & second) |
                     ((third >= BYTE(0xF0)) & third);
    bytes never_leads = ((own & BYTE(0xFE)) == BYTE(0xC0)) | ((own > BYTE(0xF4)) & own);
    bytes overlong =
        ((first == BYTE(0xE0)) & (own < BYTE(0xA0))) | ((first == BYTE(0xF0)) & (own < BYTE(0x90)));
    bytes no_scalar =
        ((first == BYTE(0xED)) & (own > BYTE(0x9F))) | ((first == BYTE(0xF4)) & (own > BYTE(0x8F)));
    return _mm256_movemask_epi8(
        (__m256i)((expected ^ (own < BYTE(0xC0))) | never_leads | overlong | no_scalar));
}

FL_AVX2 static size_t skip_with_avx2(fl_str text, size_t at)
{
    for (; text.len - at >= FL_WIDE; at += FL_WIDE) {
        const char *low = text.ptr + at, *high = low + FL_AVX2_BYTES;
        if (_mm256_movemask_epi8((__m256i)(load(low - LOOK_BACK) | load(low) | load(high))) &&
            (has_fault(low) || has_fault(high)))
            break;
    }
    return at;
}
#else
#define skip_with_avx2(text, at) (at)
#endif

size_t fl_utf8_skip_blocks(fl_str text, size_t at)
{
    size_t end = at >= LOOK_BACK && fl_has_avx2() ? skip_with_avx2(text, at) : at;
    /* The last character may be cut by the block's end. */
    return end > at ? fl_utf8_previous(text, end) : at;
}
