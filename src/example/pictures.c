/* PNG and JPEG, through their libraries. */
#include <png.h>
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "example/headers.h"

#define MOST_PIXELS 40000000
/* A progressive JPEG is read once for each, so a small file of many could take minutes. */
#define MOST_SCANS 100

static bool check_size(uint64_t width, uint64_t height, fl_error *err)
{
    return width * height <= MOST_PIXELS ||
           fl_fail(err, FL_BAD_INPUT, "over %d million pixels are not drawn",
                   MOST_PIXELS / 1000000);
}

void fl_measure_png(fl_media *media)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_memory(&png, media->bytes.ptr, media->bytes.len)) {
        media->width = png.width;
        media->height = png.height;
    }
    png_image_free(&png);
}

static bool decode_png(fl_str bytes, fl_arena *arena, fl_picture *out, fl_error *err)
{
    static const png_color behind = {128, 128, 128};
    png_image png = {.version = PNG_IMAGE_VERSION};
    bool ok = png_image_begin_read_from_memory(&png, bytes.ptr, bytes.len);
    if (ok && !check_size(png.width, png.height, err)) {
        png_image_free(&png);
        return false;
    }
    png.format = PNG_FORMAT_RGB;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    uint8_t *pixels = ok ? fl_arena_array(arena, (size_t)png.width * png.height, 3) : NULL;
    *out = (fl_picture){png.width, png.height, pixels};
    return (ok && png_image_finish_read(&png, &behind, pixels, 0, NULL)) ||
           fl_fail(err, FL_BAD_INPUT, "the PNG is damaged: %s", png.message);
}

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    char message[JMSG_LENGTH_MAX];
} jpeg_reader;

static void give_up(j_common_ptr jpeg)
{
    jpeg_reader *reader = jpeg->client_data;
    jpeg->err->format_message(jpeg, reader->message);
    longjmp(reader->escape, 1);
}

static void stay_silent(j_common_ptr jpeg)
{
    (void)jpeg;
}

static void count_scans(j_common_ptr jpeg)
{
    jpeg_reader *reader = jpeg->client_data;
    if (reader->jpeg.input_scan_number > MOST_SCANS) {
        snprintf(reader->message, sizeof reader->message, "it has over %d scans", MOST_SCANS);
        longjmp(reader->escape, 1);
    }
}

/* In place. Adobe's files, which are the usual ones, hold each ink inverted. */
static void mix_inks(uint8_t *pixels, size_t count, bool are_inverted)
{
    for (size_t i = 0; i < count; i++) {
        unsigned flip = are_inverted ? 0 : 255, white = pixels[4 * i + 3] ^ flip;
        for (size_t k = 0; k < 3; k++)
            pixels[3 * i + k] = (uint8_t)((pixels[4 * i + k] ^ flip) * white / 255);
    }
}

/* The library shrinks by up to 8 as it decodes, which saves most of the work. */
static void read_pixels(struct jpeg_decompress_struct *jpeg, uint32_t side, fl_arena *arena,
                        fl_picture *out)
{
    bool has_inks = jpeg->num_components == 4;
    jpeg->out_color_space = has_inks ? JCS_CMYK : JCS_RGB;
    jpeg->scale_denom = FL_MAX(1, FL_MIN(8, FL_MAX(out->width, out->height) / side));
    jpeg_start_decompress(jpeg);
    size_t line_size = (size_t)jpeg->output_components * jpeg->output_width;
    uint8_t *pixels = fl_arena_array(arena, jpeg->output_height, line_size);
    *out = (fl_picture){jpeg->output_width, jpeg->output_height, pixels};
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){pixels + jpeg->output_scanline * line_size}, 1);
    if (has_inks)
        mix_inks(pixels, (size_t)out->width * out->height, jpeg->saw_Adobe_marker);
}

/* Without an arena it reads only the size. Destroy `reader->jpeg` afterwards. */
static bool read_jpeg(jpeg_reader *reader, fl_str bytes, uint32_t side, fl_arena *arena,
                      fl_picture *out, fl_error *err)
{
    reader->jpeg.err = jpeg_std_error(&reader->errors);
    reader->jpeg.client_data = reader;
    reader->errors.error_exit = give_up;
    reader->errors.output_message = stay_silent;
    reader->progress.progress_monitor = count_scans;
    if (setjmp(reader->escape))
        return fl_fail(err, FL_BAD_INPUT, "the JPEG cannot be drawn: %s", reader->message);
    jpeg_create_decompress(&reader->jpeg);
    reader->jpeg.progress = &reader->progress;
    jpeg_mem_src(&reader->jpeg, (const unsigned char *)bytes.ptr, bytes.len);
    jpeg_read_header(&reader->jpeg, TRUE);
    *out = (fl_picture){reader->jpeg.image_width, reader->jpeg.image_height, NULL};
    if (!check_size(out->width, out->height, err))
        return false;
    if (arena)
        read_pixels(&reader->jpeg, side, arena, out);
    return true;
}

static bool decode_jpeg(fl_str bytes, uint32_t side, fl_arena *arena, fl_picture *out,
                        fl_error *err)
{
    jpeg_reader reader = {0};
    bool ok = read_jpeg(&reader, bytes, side, arena, out, err);
    jpeg_destroy_decompress(&reader.jpeg);
    return ok;
}

void fl_measure_jpeg(fl_media *media)
{
    fl_picture size = {0};
    fl_error ignored;
    decode_jpeg(media->bytes, 1, NULL, &size, &ignored);
    media->width = size.width;
    media->height = size.height;
}

static void mean_of(const fl_picture *picture, size_t left, size_t right, size_t top, size_t bottom,
                    uint8_t *out)
{
    uint64_t sums[3] = {0};
    right = FL_MAX(right, left + 1);
    bottom = FL_MAX(bottom, top + 1);
    for (size_t y = top; y < bottom; y++)
        for (size_t x = left; x < right; x++)
            for (size_t i = 0; i < 3; i++)
                sums[i] += picture->pixels[3 * (y * picture->width + x) + i];
    for (size_t i = 0; i < 3; i++)
        out[i] = (uint8_t)(sums[i] / ((right - left) * (bottom - top)));
}

fl_picture fl_resize_picture(fl_picture picture, uint32_t width, uint32_t height, fl_arena *arena)
{
    uint8_t *pixels = fl_arena_array(arena, (size_t)width * height, 3);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            mean_of(&picture, x * picture.width / width, (x + 1) * picture.width / width,
                    y * picture.height / height, (y + 1) * picture.height / height,
                    pixels + 3 * (y * width + x));
    return (fl_picture){width, height, pixels};
}

bool fl_decode_picture(fl_str bytes, uint32_t side, fl_arena *arena, fl_picture *out, fl_error *err)
{
    fl_arena scratch = {0};
    fl_picture whole = {0};
    bool ok = fl_str_starts(bytes, FL_STR("\x89PNG")) ? decode_png(bytes, &scratch, &whole, err)
              : fl_str_starts(bytes, FL_STR("\xFF\xD8"))
                  ? decode_jpeg(bytes, side, &scratch, &whole, err)
                  : fl_fail(err, FL_BAD_INPUT, "only PNG and JPEG are drawn");
    uint64_t longer = FL_MAX(side, FL_MAX(whole.width, whole.height));
    if (ok)
        *out =
            fl_resize_picture(whole, (uint32_t)FL_MAX(1, (uint64_t)whole.width * side / longer),
                              (uint32_t)FL_MAX(1, (uint64_t)whole.height * side / longer), arena);
    fl_arena_free(&scratch);
    return ok;
}
