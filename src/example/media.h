/* Images and recordings that rows hold: as bytes, or as Hugging Face's {bytes, path}. */
#ifndef FL_EXAMPLE_MEDIA_H
#define FL_EXAMPLE_MEDIA_H

#include "base/error.h"
#include "value/value.h"

typedef enum { FL_NO_MEDIA, FL_OTHER_FILE, FL_IMAGE, FL_AUDIO } fl_media_kind;

/* What is not known is zero. */
typedef struct {
    fl_media_kind kind;
    const char *format; /* "PNG image", "binary" */
    fl_str bytes;
    uint32_t width, height;
    uint32_t rate, channels;
    double seconds;
} fl_media;

fl_media_kind fl_media_kind_of(const fl_value *value);
/* Reads only headers. */
fl_media fl_media_of(const fl_value *value);

/* Red, green and blue, line by line. */
typedef struct {
    uint32_t width, height;
    const uint8_t *pixels;
} fl_picture;

/* Decodes a PNG or a JPEG, and shrinks it to at most `side` pixels each way. */
FL_MUST_USE bool fl_decode_picture(fl_str bytes, uint32_t side, fl_arena *arena, fl_picture *out,
                                   fl_error *err);
/* Each new pixel is the mean of those that it covers. No size is zero. */
fl_picture fl_resize_picture(fl_picture picture, uint32_t width, uint32_t height, fl_arena *arena);

#endif
