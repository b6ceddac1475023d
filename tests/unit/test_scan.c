#include <utf8proc.h>

#include "base/utf8.h"
#include "base/wide.h"
#include "tests/unit/unit.h"

TEST(vector_scans_agree_with_their_portable_twins)
{
    fl_random random = {1};
    for (int round = 0; round < 20000; round++) {
        char block[FL_BLOCK];
        for (size_t i = 0; i < FL_BLOCK; i++)
            block[i] = (char)fl_random_next(&random);
        char sought = block[fl_random_below(&random, FL_BLOCK)];
        assert_int_equal(fl_block_equal(block, sought), fl_portable_equal(block, sought));
        assert_int_equal(fl_block_below(block, (signed char)sought),
                         fl_portable_below(block, (signed char)sought));
        assert_int_equal(fl_block_any(block, 'a', sought, *block),
                         fl_portable_any(block, 'a', sought, *block));
        assert_int_equal(fl_block_letters(block), fl_portable_letters(block));
        assert_int_equal(fl_block_digits(block), fl_portable_digits(block));
        assert_int_equal(fl_block_escaped(block), fl_portable_escaped(block));
        char other[FL_BLOCK];
        for (size_t i = 0; i < FL_BLOCK; i++)
            other[i] = (char)(fl_random_below(&random, 2) ? block[i] : sought);
        assert_int_equal(fl_block_same(block, other), fl_portable_same(block, other));
    }
}

TEST(wide_scans_agree_with_their_plain_twins)
{
    if (!fl_has_avx2())
        skip();
    fl_random random = {3};
    for (int round = 0; round < 20000; round++) {
        char block[FL_WIDE];
        for (size_t i = 0; i < FL_WIDE; i++)
            block[i] = (char)fl_random_next(&random);
        uint64_t bits = fl_random_next(&random);
        char sought = block[bits % FL_WIDE];
        assert_int_equal(FL_AVX2_OPS.equal(block, sought), fl_plain_equal(block, sought));
        assert_int_equal(FL_AVX2_OPS.parity(bits), fl_plain_parity(bits));
    }
}

TEST(utf8_is_checked_and_counted_as_utf8proc_does)
{
    static const char *const pieces[] = {"a",
                                         "some plain text, ",
                                         "é",
                                         "茶",
                                         "茶茶茶茶茶茶",
                                         "🙂",
                                         "\xED\x9F\xBF\xE0\xA0\x80\xC2\x80",
                                         "\xF4\x8F\xBF\xBF\xF0\x90\x80\x80",
                                         "\x80",
                                         "\xC0\xAF",
                                         "\xED\xA0\x80",
                                         "\xE2\x82",
                                         "\xF4\x90\x80\x80",
                                         "\xE0\x9F\xBF",
                                         "\xF0\x8F\xBF\xBF",
                                         "\xFF",
                                         "\xC1\xBF",
                                         "\xF5\x80\x80\x80",
                                         "\xF0\x9F\x99",
                                         "\xC3"};
    fl_random random = {2};
    fl_buf buffer = {0};
    for (int round = 0; round < 20000; round++) {
        /* One piece of any kind, somewhere in valid text. */
        enum { VALID = 8 };
        draw_text(&random, pieces, VALID, 30, &buffer);
        fl_buf_text(&buffer, pieces[fl_random_below(&random, FL_COUNT(pieces))]);
        for (uint64_t left = fl_random_below(&random, 30); left > 0; left--)
            fl_buf_text(&buffer, pieces[fl_random_below(&random, VALID)]);
        fl_str text = fl_buf_view(&buffer);
        size_t valid = 0, points = 0;
        int32_t code;
        for (ssize_t step;
             valid < text.len && (step = utf8proc_iterate((const uint8_t *)text.ptr + valid,
                                                          (ssize_t)(text.len - valid), &code)) > 0;
             points++)
            valid += (size_t)step;
        assert_int_equal(fl_utf8_valid_prefix(text), valid);
        assert_int_equal(fl_utf8_length((fl_str){text.ptr, valid}), points);
    }
    fl_buf_free(&buffer);
}

TEST(a_search_finds_what_memmem_finds)
{
    fl_random random = {1};
    for (int round = 0; round < 20000; round++) {
        char text[150], needle[9];
        size_t len = fl_random_below(&random, sizeof text),
               from = fl_random_below(&random, len + 1),
               sought = 1 + fl_random_below(&random, sizeof needle);
        for (size_t i = 0; i < len; i++)
            text[i] = (char)fl_random_below(&random, 2);
        for (size_t i = 0; i < sought; i++)
            needle[i] = (char)fl_random_below(&random, 2);
        const char *found = memmem(text + from, len - from, needle, sought);
        assert_int_equal(fl_str_find((fl_str){text, len}, (fl_str){needle, sought}, from),
                         found ? (size_t)(found - text) : FL_NONE);
    }
}

RUN_TESTS(cmocka_unit_test(vector_scans_agree_with_their_portable_twins),
          cmocka_unit_test(wide_scans_agree_with_their_plain_twins),
          cmocka_unit_test(utf8_is_checked_and_counted_as_utf8proc_does),
          cmocka_unit_test(a_search_finds_what_memmem_finds))
