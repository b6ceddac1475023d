/* What the unit tests share. */
#ifndef FL_TESTS_UNIT_H
#define FL_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buf.h"
#include "base/common.h"
#include "base/tables/hash.h"

/* Replaces the contents of `out` with up to `most` pieces, drawn at random. */
static inline void draw_text(fl_random *random, const char *const *pieces, size_t count,
                             size_t most, fl_buf *out)
{
    out->len = 0;
    for (uint64_t left = fl_random_below(random, most + 1); left > 0; left--)
        fl_buf_text(out, pieces[fl_random_below(random, count)]);
}

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define RUN_TESTS(...)                                    \
    int main(void)                                        \
    {                                                     \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

#endif
