#include <stdlib.h>

#include "base/alloc.h"
#include "formats/json/shape.h"
#include "tests/unit/unit.h"
#include "value/json.h"

static const char *const in_text[] = {
    "a",       "some plain words ", "é", "茶🙂", "\\n", "\\\"", "\\\\", "\\/",
    "\\u00e9", "\\ud83d\\ude42",    "}", ","};
static const char *const in_number[] = {"0", "1", "7", "00", "345", "9999999",
                                        "1", "5", ".", "-",  "e2"};
static const char *const others[] = {"true",       "false", "null",      "-0",
                                     "-0.0",       "NaN",   "-Infinity", "[1, \"a\\n\"]",
                                     "{\"a\":{}}", " 1",    "1E3",       "0.0001"};
static const char flaws[] = "\"\\\x01\xFF\xC3 ,:}e.-0tu";

static void draw_row(fl_random *random, const char *const *leads, fl_buf *row)
{
    fl_buf part = {0};
    for (row->len = 0; leads[1]; leads++) {
        fl_buf_text(row, *leads);
        uint64_t kind = fl_random_below(random, 5);
        if (kind < 2)
            draw_text(random, in_text, kind ? FL_COUNT(in_text) : 8, 9, &part);
        else
            draw_text(random, in_number, FL_COUNT(in_number), 4, &part);
        fl_buf_repeat(row, '"', kind < 2);
        fl_buf_str(row, kind < 4 ? fl_buf_view(&part)
                                 : fl_cstr(others[fl_random_below(random, FL_COUNT(others))]));
        fl_buf_repeat(row, '"', kind < 2);
    }
    fl_buf_text(row, *leads);
    if (fl_random_below(random, 8) == 0)
        row->data[fl_random_below(random, row->len)] = flaws[fl_random_below(random, sizeof flaws)];
    if (fl_random_below(random, 16) == 0)
        row->len = fl_random_below(random, row->len);
    fl_buf_free(&part);
}

/* Whether it was read by its shape. What follows it tempts the reader to go on. */
static bool check_row(fl_json_shape *shape, fl_str row, const fl_projection *wanted, char padding)
{
    char *padded = fl_malloc(row.len + FL_SHAPE_PADDING);
    memset(mempcpy(padded, row.ptr, row.len), padding, FL_SHAPE_PADDING);
    fl_arena arena = {0};
    fl_value values[2];
    fl_buf printed[2] = {{0}};
    fl_error err;
    bool has_shape = fl_json_parse_shaped(shape, (fl_str){padded, row.len}, wanted, &arena, values);
    if (has_shape) {
        assert_true(fl_json_parse_fields(row, wanted, &arena, &values[1], NULL, &err));
        fl_json_write(&values[0], &printed[0]);
        fl_json_write(&values[1], &printed[1]);
        assert_string_equal(fl_buf_cstr(&printed[0]), fl_buf_cstr(&printed[1]));
    }
    fl_buf_free(&printed[0]);
    fl_buf_free(&printed[1]);
    fl_arena_free(&arena);
    free(padded);
    return has_shape;
}

TEST(a_shape_gives_what_the_parser_gives)
{
    static const char *const leads[][4] = {
        {"{\"a\":", ",\"b\":", "}"},
        {" { \"a\": ", " , \"a key that is longer than a block\" : ", " } "},
        {"{\"é\":", "}"},
        {"{\"a\":", ",\"a\":", "}"},
        {"{\"\\u0061\":", ",\"b\":", "}"}};
    const fl_projection projections[] = {FL_ALL_FIELDS, {&FL_STR("a"), .count = 1}, {0}};
    fl_random random = {1};
    fl_buf row = {0};
    for (size_t i = 0; i < FL_COUNT(projections); i++) {
        fl_json_shape shape = {0};
        for (size_t k = 0; k < FL_COUNT(leads); k++) {
            size_t shaped = 0;
            for (size_t round = 0; round < 10000; round++) {
                draw_row(&random, leads[k], &row);
                shaped +=
                    check_row(&shape, fl_buf_view(&row), &projections[i], "\"1}a\\"[round % 5]);
            }
            assert_true(k >= 3 || shaped > 100);
        }
        fl_json_shape_free(&shape);
    }
    fl_buf_free(&row);
}

RUN_TESTS(cmocka_unit_test(a_shape_gives_what_the_parser_gives))
