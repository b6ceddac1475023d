/* Images and recordings, whole and damaged, and the words in which two texts differ. */
#include <stdlib.h>

#include "base/alloc.h"
#include "example/media.h"
#include "example/words.h"
#include "tests/unit/pictures.h"
#include "tests/unit/unit.h"

enum { WIDTH = 64, HEIGHT = 32 };

static fl_arena arena;

static fl_media media_of(fl_str bytes)
{
    return fl_media_of(&(fl_value){FL_BYTES, (uint32_t)bytes.len, .text = bytes.ptr});
}

/* Each cut, and each byte changed, in memory of just that size for the sanitizers' sake. */
static void damage(fl_str file)
{
    for (size_t i = 1; i < 2 * file.len; i++) {
        size_t size = FL_MIN(i, file.len);
        char *bytes = memcpy(fl_calloc(size, 1), file.ptr, size);
        if (i >= file.len)
            bytes[i - file.len] = (char)~bytes[i - file.len];
        fl_arena scratch = {0};
        fl_picture picture;
        fl_error err;
        assert_true(media_of((fl_str){bytes, size}).seconds >= 0);
        if (fl_decode_picture((fl_str){bytes, size}, 8, &scratch, &picture, &err))
            assert_in_range(picture.width * picture.height, 1, 64);
        fl_arena_free(&scratch);
        free(bytes);
    }
}

TEST(pictures_are_measured_and_shrunk)
{
    fl_str files[] = {png_flag(WIDTH, HEIGHT, &arena), jpeg_flag(WIDTH, HEIGHT, &arena)};
    for (size_t i = 0; i < FL_COUNT(files); i++) {
        fl_picture picture;
        fl_error err;
        assert_int_equal(media_of(files[i]).width, WIDTH);
        assert_int_equal(media_of(files[i]).height, HEIGHT);
        assert_true(fl_decode_picture(files[i], 8, &arena, &picture, &err));
        assert_int_equal(picture.width, 8);
        assert_int_equal(picture.height, 4);
        assert_true(picture.pixels[0] > 240 && picture.pixels[2] < 16);
        assert_true(picture.pixels[21] < 16 && picture.pixels[23] > 240);
        damage(files[i]);
    }
    fl_arena_free(&arena);
}

TEST(recordings_are_measured)
{
    const struct {
        fl_str header;
        uint32_t rate, channels;
        double seconds;
    } files[] = {
        {FL_STR("RIFF\0\0\0\0WAVEfmt "
                "\20\0\0\0\1\0\1\0\x40\x1F\0\0\x80\x3E\0\0\2\0\20\0data\4\0\0\0...."),
         8000, 1, 0.00025},
        {FL_STR("fLaC\0\0\0\x22\20\0\20\0\0\0\0\0\0\0\x0A\xC4\x42\xF0\0\1\x58\x88"), 44100, 2, 2},
        {FL_STR("OggS\0\2\0\0\0\0\0\0\0\0............"
                "\1\x1E\1vorbis\0\0\0\0\1\x80\x3E\0\0OggS\0\4\x40\x1F\0\0\0\0\0\0"),
         16000, 1, 0.5},
        {FL_STR("ID3\4\0\0\0\0\0\1.\xFF\xFB\x94\xC0.................Xing\0\0\0\1\0\0\0\x7D"), 48000,
         1, 3},
    };
    for (size_t i = 0; i < FL_COUNT(files); i++) {
        fl_media media = media_of(files[i].header);
        assert_int_equal(media.rate, files[i].rate);
        assert_int_equal(media.channels, files[i].channels);
        assert_true(media.seconds == files[i].seconds);
        damage(files[i].header);
    }
}

TEST(differences_are_whole_words_in_any_script)
{
    static const char *const cases[][4] = {
        {"sold 878kg today", "sold 879kg today", "878", "879"},
        {"明天会下雨吗", "明天会下雪吗", "雨", "雪"},
        {"a b c d e f g", "a x c y e f z", "b c d|g", "x c y|z"},
        {"same", "same and more", "", "and more"},
    };
    for (size_t i = 0; i < FL_COUNT(cases); i++) {
        fl_str texts[] = {fl_cstr(cases[i][0]), fl_cstr(cases[i][1])};
        fl_stretches found[2];
        fl_find_differences(texts, &arena, found);
        for (size_t side = 0; side < 2; side++) {
            fl_buf lit = {0};
            for (size_t k = 0; k < found[side].count; k++) {
                fl_buf_text(&lit, k ? "|" : "");
                fl_buf_str(&lit, fl_str_slice(texts[side], found[side].items[k].start,
                                              found[side].items[k].end));
            }
            assert_string_equal(fl_buf_cstr(&lit), cases[i][2 + side]);
            fl_buf_free(&lit);
        }
    }
    fl_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(pictures_are_measured_and_shrunk),
          cmocka_unit_test(recordings_are_measured),
          cmocka_unit_test(differences_are_whole_words_in_any_script))
