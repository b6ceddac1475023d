/* The few macros and standard types that every file uses. */
#ifndef FL_BASE_COMMON_H
#define FL_BASE_COMMON_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

#define FL_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FL_MAX(a, b) ((a) > (b) ? (a) : (b))

/* What a search returns when it finds nothing. */
#define FL_NONE SIZE_MAX

#define FL_MUST_USE __attribute__((warn_unused_result))
#define FL_RETURNS_NONNULL __attribute__((returns_nonnull))
#define FL_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define FL_INLINE static inline __attribute__((always_inline))
#define FL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define FL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
