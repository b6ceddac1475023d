/* The operations of base/wide.h with AVX-512, which compares a whole block at once. */
#ifndef FL_FORMATS_TEXT_WIDEST_H
#define FL_FORMATS_TEXT_WIDEST_H

#include "base/wide.h"

#if defined(__x86_64__) && !defined(FL_PORTABLE)
#define FL_AVX512 __attribute__((target("avx512bw,avx2,bmi,bmi2,pclmul,popcnt")))

/* The processors before VBMI2 slow down for AVX-512. */
static inline bool fl_has_avx512(void)
{
    return fl_has_avx2() && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vbmi2");
}

FL_AVX512 static inline uint64_t fl_avx512_equal(const char *block, char c)
{
    uint64_t mask = _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(block), _mm512_set1_epi8(c));
    __asm__("" : "+r"(mask)); /* else gcc does the logic in mask registers, which is slower */
    return mask;
}

#define FL_AVX512_OPS ((fl_wide_ops){fl_avx512_equal, fl_avx2_parity})
#else
#define FL_AVX512
#define fl_has_avx512() false
#define FL_AVX512_OPS FL_PLAIN_OPS
#endif

#endif
