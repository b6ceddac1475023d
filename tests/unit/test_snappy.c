#include <stdlib.h>

#include "base/alloc.h"
#include "formats/columnar/snappy.h"
#include "io/sha256.h"
#include "tests/unit/unit.h"

/* Noise, words, runs and far repeats, in shares that differ from text to text. */
static void draw_bytes(fl_random *random, size_t len, fl_buf *out)
{
    static const char *const words[] = {"the ", "of ", "tables ", "é", "\n\n", "1024,", "x"};
    uint64_t noise = fl_random_below(random, 300), longest = 1 + fl_random_below(random, 200);
    for (out->len = 0; out->len < len;) {
        uint64_t kind = fl_random_below(random, 400), count = fl_random_below(random, longest);
        size_t back = 1 + fl_random_below(random, kind % 2 ? 9 : out->len + 1);
        fl_buf_text(out, words[kind % FL_COUNT(words)]);
        for (; count > 0 && kind < noise / 8; count--)
            fl_buf_char(out, (char)fl_random_below(random, 256));
        for (; count > 0 && kind > 390 && back <= out->len; count--)
            fl_buf_char(out, out->data[out->len - back]);
    }
    out->len = len;
}

/* Both buffers have just their size, so that a sanitizer sees any step outside. */
static bool unpacks_to(fl_str packed, fl_str text)
{
    char *in = memcpy(fl_malloc(packed.len), packed.ptr, packed.len), *out = fl_malloc(text.len);
    bool ok = fl_snappy_unpack((fl_str){in, packed.len}, out, text.len) &&
              fl_str_eq((fl_str){out, text.len}, text);
    free(in);
    free(out);
    return ok;
}

TEST(packed_bytes_are_those_of_libsnappy_and_come_back)
{
    fl_random random = {1};
    fl_buf text = {0}, all = {0};
    for (size_t round = 0; round < 160; round++) {
        draw_bytes(&random, round < 140 ? round * round / 9 : (round - 136) * 16384 + round % 3 * 9,
                   &text);
        size_t start = all.len;
        fl_snappy_pack(fl_buf_view(&text), &all);
        assert_true(unpacks_to(fl_str_from(fl_buf_view(&all), start), fl_buf_view(&text)));
    }
    /* Of what libsnappy 1.1.9 makes of the same texts. */
    assert_string_equal(fl_sha256_of(fl_buf_view(&all)).hex,
                        "2a4b0c324c8626680e04e0adc342d3fd66cced7d84a2acb191d26f3a37dd6669");
    fl_buf_free(&text);
    fl_buf_free(&all);
}

TEST(forms_that_only_other_writers_use_are_read)
{
    assert_true(unpacks_to(FL_STR("\x07\xFC\x01\0\0\0ab\x13\x02\0\0\0"), FL_STR("abababa")));
    assert_true(unpacks_to(FL_STR("\x83\0\xF8\0\0\0a\x06\x01\0"), FL_STR("aaa")));
}

TEST(damage_stays_inside_the_buffers)
{
    fl_random random = {2};
    fl_buf text = {0}, packed = {0};
    for (size_t round = 0; round < 3000; round++) {
        draw_bytes(&random, 1 + round % 600, &text);
        packed.len = 0;
        fl_snappy_pack(fl_buf_view(&text), &packed);
        size_t place = fl_random_below(&random, packed.len);
        assert_false(unpacks_to((fl_str){packed.data, place}, fl_buf_view(&text)));
        assert_false(unpacks_to(fl_buf_view(&packed), (fl_str){text.data, text.len - 1}));
        packed.data[place] = (char)fl_random_below(&random, 256);
        unpacks_to(fl_buf_view(&packed), fl_buf_view(&text));
    }
    assert_false(fl_snappy_unpack(FL_STR("\x05\0a\x01\x02"), text.data, 5));
    assert_false(fl_snappy_unpack(FL_STR("\x05\0a\x01\0"), text.data, 5));
    fl_buf_free(&text);
    fl_buf_free(&packed);
}

RUN_TESTS(cmocka_unit_test(packed_bytes_are_those_of_libsnappy_and_come_back),
          cmocka_unit_test(forms_that_only_other_writers_use_are_read),
          cmocka_unit_test(damage_stays_inside_the_buffers))
