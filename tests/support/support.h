/* What the tests share: cmocka, scratch files, and assertions on errors, text and values. */
#ifndef FL_TESTS_SUPPORT_H
#define FL_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"
#include "value/value.h"

/* What these return lasts until the test program ends, when the scratch folder is removed. */
fl_arena *test_arena(void);
const char *scratch_path(const char *name);
/* Writes the file, and the folders in its name, and returns its path. */
const char *scratch_file(const char *name, const char *text);
const char *scratch_bytes(const char *name, fl_str bytes);
/* A path inside the source tree: "data/reviews.csv". */
const char *source_path(const char *name);
const char *file_text(const char *path);
fl_value json_value(const char *json);
const char *json_text(const fl_value *value);

/* As cmocka's fail_msg, but the analyser knows that it does not return. */
_Noreturn void test_failed(const char *file, int line, const char *format, ...) FL_PRINTF(3, 4);

/* `call` succeeds; if not, `err` is shown. */
#define ASSERT_OK(call, err) \
    ((call) ? (void)0 : test_failed(__FILE__, __LINE__, "%s", (err).message))

#define ASSERT_CONTAINS(text, part) assert_contains_at(__FILE__, __LINE__, text, part)
void assert_contains_at(const char *file, int line, const char *text, const char *part);

/* `call` fails with a message that holds `part`. */
#define ASSERT_FAILS(call, err, part)                                \
    ((call) ? test_failed(__FILE__, __LINE__, "%s succeeded", #call) \
            : ASSERT_CONTAINS((err).message, part))

#define ASSERT_STR(text, expected) \
    assert_string_equal(fl_arena_str(test_arena(), text).ptr, expected)

#endif
