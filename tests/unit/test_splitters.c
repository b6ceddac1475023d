#include "tests/unit/unit.h"
#include "tokenize/pattern.h"

TEST(handwritten_splitters_match_what_oniguruma_matches)
{
    static const char *const patterns[] = {TK_GPT2_PATTERN, TK_QWEN_PATTERN("\\p{N}"),
                                           TK_QWEN_PATTERN("\\p{N}{1,3}")};
    static const char *const pieces[] = {"a",      "Word",    "averyveryverylongrunofletters",
                                         " ",      " ",       "  ",
                                         "\n",     "\r\n",    "\t",
                                         "'",      "'s",      "'LL",
                                         "'ſ",     "7",       "2024",
                                         "²",      ".",       "?!",
                                         "é",      "茶",      "\u00A0",
                                         "\u3000", "\u0301",  "🙂",
                                         "\x1C",   "\xC2\x85"};
    fl_random random = {1};
    fl_buf buffer = {0};
    for (size_t i = 0; i < FL_COUNT(patterns); i++) {
        tk_pattern pattern;
        fl_error err;
        assert_true(tk_regex(fl_cstr(patterns[i]), &pattern, &err));
        for (int round = 0; round < 4000; round++) {
            draw_text(&random, pieces, FL_COUNT(pieces), 12, &buffer);
            fl_str text = fl_buf_view(&buffer);
            for (size_t at = 0, start, end; at < text.len; at = end) {
                assert_true(pattern.find(&pattern, text, at, &start, &end));
                assert_int_equal(start, at);
                assert_int_equal(pattern.match_end(text, at), end);
            }
        }
        tk_pattern_free(&pattern);
    }
    fl_buf_free(&buffer);
}

RUN_TESTS(cmocka_unit_test(handwritten_splitters_match_what_oniguruma_matches))
