#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/number.h"
#include "formats/columnar/scalars.h"
#include "tests/unit/unit.h"
#include "value/json.h"
#include "value/row.h"
#include "value/schema.h"
#include "value/value.h"

TEST(a_printed_double_reads_back_and_has_no_spare_digit)
{
    fl_random random = {1};
    for (int round = 0; round < 50000; round++) {
        fl_value value = round % 2 ? (fl_value){FL_DOUBLE, .natural = fl_random_next(&random)}
                                   : fl_double((double)fl_random_below(&random, 1000000) / 1000);
        char text[FL_NUMBER_SIZE + 1] = "", shorter[64];
        double back;
        if (!isfinite(value.real))
            continue;
        size_t len = fl_print_double(value.real, text), first = strcspn(text, "123456789"),
               last = strcspn(text, "e");
        assert_true(fl_parse_double((fl_str){text, len}, &back) && back == value.real &&
                    strtod(text, NULL) == back);
        int digits = 0;
        while (last > first && strchr("0.", text[last - 1]))
            last--;
        for (size_t i = first; i < last; i++)
            digits += text[i] != '.';
        snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value.real);
        assert_true(digits < 2 || strtod(shorter, NULL) != value.real);
    }
}

TEST(long_decimals_are_rounded_as_strtod_rounds_them)
{
    fl_random random = {4};
    for (int round = 0; round < 100000; round++) {
        char text[64];
        double ours;
        /* Odd numbers just past 2^53 lie halfway between two doubles. */
        uint64_t digits = round % 4 ? fl_random_next(&random) >> fl_random_below(&random, 16)
                                    : (FL_EXACT_IN_DOUBLE + fl_random_below(&random, 1000)) * 10;
        snprintf(text, sizeof text, "%" PRIu64 "e-%d", digits, round % 4 ? round % 31 : 1);
        assert_true(fl_parse_double(fl_cstr(text), &ours) && ours == strtod(text, NULL));
    }
}

TEST(text_of_any_length_reads_back_from_json)
{
    static const char *const pieces[] = {
        "a", "some plain text", "茶", " !#", "\"", "\\", "\n", "\x1f", "\x7f"};
    fl_random random = {5};
    fl_buf text = {0}, json = {0};
    fl_arena arena = {0};
    for (int round = 0; round < 20000; round++, json.len = 0, fl_arena_reset(&arena)) {
        fl_value back;
        fl_error err;
        draw_text(&random, pieces, FL_COUNT(pieces), round % 500 ? 9 : 4000, &text);
        fl_json_write_text(fl_buf_view(&text), &json);
        assert_true(fl_json_parse(fl_buf_view(&json), &arena, &back, NULL, &err));
        assert_true(fl_str_eq(fl_value_str(&back), fl_buf_view(&text)));
    }
    fl_buf_free(&text);
    fl_buf_free(&json);
    fl_arena_free(&arena);
}

TEST(json_comes_out_as_it_went_in)
{
    static const char json[] =
        "{\"a\":[1,1.0,-0.0,1e+16,18446744073709551615,123456789012345678901234567890,NaN,-"
        "Infinity],\"\":{},\"t\":\"a\\u0000\\\"\\n茶\"}";
    fl_arena arena = {0};
    fl_buf packed = {0}, text = {0};
    fl_row row = {0};
    fl_error err;
    assert_true(fl_json_parse(fl_cstr(json), &arena, &row.value, NULL, &err));
    fl_row_save(&row, &packed);
    row = fl_row_load(&(fl_str){packed.data, packed.len}, &arena);
    fl_json_write(&row.value, &text);
    assert_string_equal(fl_buf_cstr(&text), json);
    fl_buf_free(&packed);
    fl_buf_free(&text);
    fl_arena_free(&arena);
}

TEST(stored_times_read_back)
{
    fl_random random = {2};
    fl_arena arena = {0};
    for (int round = 0; round < 5000; round++) {
        fl_type type = {FL_TYPE_TIMESTAMP, .unit = (fl_time_unit)(round % 4),
                        .zone = round % 3 ? NULL : "UTC"};
        int64_t range = fl_ticks_a_second(type.unit) * 4000000000,
                stored = (int64_t)fl_random_below(&random, 2 * (uint64_t)range) - range, back;
        fl_value text = fl_integer_value(&type, stored, &arena);
        assert_true(fl_moment_stored(&type, fl_value_str(&text), &back));
        assert_int_equal(back, stored);
    }
    fl_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(long_decimals_are_rounded_as_strtod_rounds_them),
          cmocka_unit_test(text_of_any_length_reads_back_from_json),
          cmocka_unit_test(a_printed_double_reads_back_and_has_no_spare_digit),
          cmocka_unit_test(json_comes_out_as_it_went_in), cmocka_unit_test(stored_times_read_back))
