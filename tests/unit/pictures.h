/* The files of small pictures. */
#ifndef TESTS_UNIT_PICTURES_H
#define TESTS_UNIT_PICTURES_H

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "base/arena.h"
#include "tests/unit/unit.h"

/* Red on the left, and blue on the right. */
static inline uint8_t *flag(uint32_t width, uint32_t height, fl_arena *arena)
{
    uint8_t *pixels = fl_arena_zero(arena, (size_t)width * height, 3);
    for (size_t i = 0; i < (size_t)width * height; i++)
        pixels[3 * i + (i % width < width / 2 ? 0 : 2)] = 255;
    return pixels;
}

static inline fl_str png_flag(uint32_t width, uint32_t height, fl_arena *arena)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    char *bytes = fl_arena_alloc(arena, size);
    assert_true(
        png_image_write_to_memory(&png, bytes, &size, false, flag(width, height, arena), 0, NULL));
    return (fl_str){bytes, size};
}

static inline fl_str jpeg_flag(uint32_t width, uint32_t height, fl_arena *arena)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL, *pixels = flag(width, height, arena);
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = width;
    jpeg.image_height = height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){pixels + y * 3 * width}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fl_str file = fl_arena_str(arena, (fl_str){(const char *)bytes, size});
    free(bytes);
    return file;
}

#endif
