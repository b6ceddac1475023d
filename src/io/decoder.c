#include "io/decoder.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/alloc.h"

#define PIECE_SIZE ((size_t)256 << 10)
#define ZSTD_WINDOW_LOG 31 /* what `zstd --long=31` writes */
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)

struct fl_decoder {
    enum { GZIP, ZSTD, ENCODING } kind;
    char *name;
    bool unfinished; /* inside a member or frame */
    z_stream gzip;
    ZSTD_DStream *zstd;
    iconv_t converter;
};

static bool starts_zstd(fl_str start)
{
    bool skippable_frame = start.len >= 4 && (start.ptr[0] & 0xF0) == 0x50 &&
                           memcmp(start.ptr + 1, "\x2A\x4D\x18", 3) == 0;
    return skippable_frame || fl_str_starts(start, FL_STR("\x28\xB5\x2F\xFD"));
}

fl_decoder *fl_decoder_for(fl_str start)
{
    bool gzip = fl_str_starts(start, FL_STR("\x1F\x8B"));
    if (!gzip && !starts_zstd(start))
        return NULL;
    fl_decoder *decoder = FL_NEW(fl_decoder);
    decoder->kind = gzip ? GZIP : ZSTD;
    decoder->name = fl_strdup(gzip ? "gzip" : "zstd");
    if (gzip) {
        if (inflateInit2(&decoder->gzip, GZIP_WINDOW_BITS) != Z_OK)
            fl_out_of_memory();
    } else {
        decoder->zstd = ZSTD_createDStream();
        if (!decoder->zstd)
            fl_out_of_memory();
        ZSTD_DCtx_setParameter(decoder->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOW_LOG);
    }
    return decoder;
}

fl_decoder *fl_decoder_from(const char *encoding, fl_error *err)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1) {
        fl_error_set(err, FL_BAD_USAGE,
                     "no encoding `%s`; common ones are windows-1252, latin1, utf-16 and cp932, "
                     "and `iconv -l` lists them all",
                     encoding);
        return NULL;
    }
    fl_decoder *decoder = FL_NEW(fl_decoder);
    *decoder = (fl_decoder){.kind = ENCODING, .name = fl_strdup(encoding), .converter = converter};
    return decoder;
}

static bool fail_damaged(const fl_decoder *decoder, const char *cause, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT, "the %s data is damaged (%s); fetch the file again",
                   decoder->name, cause);
}

static bool run_gzip(fl_decoder *decoder, fl_str *in, fl_buf *out, fl_error *err)
{
    z_stream *stream = &decoder->gzip;
    if (!decoder->unfinished) {
        while (in->len > 0 && in->ptr[0] == '\0') /* gzip(1) allows padding after a member */
            *in = fl_str_slice(*in, 1, in->len);
        if (in->len == 0)
            return true;
        inflateReset(stream);
    }
    stream->next_in = (const Bytef *)in->ptr;
    stream->avail_in = (uInt)in->len;
    stream->next_out = (Bytef *)fl_buf_reserve(out, PIECE_SIZE);
    stream->avail_out = PIECE_SIZE;
    int result = inflate(stream, Z_NO_FLUSH);
    *in = fl_str_slice(*in, in->len - stream->avail_in, in->len);
    out->len += PIECE_SIZE - stream->avail_out;
    decoder->unfinished = result != Z_STREAM_END;
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR)
        return fail_damaged(decoder, stream->msg ? stream->msg : zError(result), err);
    return true;
}

static bool run_zstd(fl_decoder *decoder, fl_str *in, fl_buf *out, fl_error *err)
{
    if (in->len == 0 && !decoder->unfinished)
        return true;
    ZSTD_inBuffer from = {in->ptr, in->len, 0};
    ZSTD_outBuffer to = {fl_buf_reserve(out, PIECE_SIZE), PIECE_SIZE, 0};
    size_t result = ZSTD_decompressStream(decoder->zstd, &to, &from);
    *in = fl_str_slice(*in, from.pos, in->len);
    out->len += to.pos;
    decoder->unfinished = result != 0;
    return !ZSTD_isError(result) || fail_damaged(decoder, ZSTD_getErrorName(result), err);
}

static bool run_converter(fl_decoder *decoder, fl_str *in, fl_buf *out, fl_error *err)
{
    if (in->len == 0)
        return true;
    char *from = (char *)in->ptr; /* iconv does not write there */
    char *to = fl_buf_reserve(out, PIECE_SIZE);
    size_t room = PIECE_SIZE;
    size_t result = iconv(decoder->converter, &from, &in->len, &to, &room);
    in->ptr = from;
    out->len += PIECE_SIZE - room;
    if (result == (size_t)-1 && errno == EILSEQ)
        return fl_fail(err, FL_BAD_INPUT, "byte 0x%02X is not %s text; try another --encoding",
                       (unsigned char)*from, decoder->name);
    return true;
}

bool fl_decoder_run(fl_decoder *decoder, fl_str *in, fl_buf *out, fl_error *err)
{
    if (decoder->kind == ENCODING)
        return run_converter(decoder, in, out, err);
    return decoder->kind == GZIP ? run_gzip(decoder, in, out, err)
                                 : run_zstd(decoder, in, out, err);
}

bool fl_decoder_finish(const fl_decoder *decoder, size_t unused, fl_error *err)
{
    if (!decoder->unfinished && unused == 0)
        return true;
    if (decoder->kind == ENCODING)
        return fl_fail(err, FL_BAD_INPUT,
                       "the file ends inside a character of %s; it was cut, or needs another "
                       "--encoding",
                       decoder->name);
    return fl_fail(err, FL_BAD_INPUT, "the %s data is cut short; fetch the file again",
                   decoder->name);
}

void fl_decoder_free(fl_decoder *decoder)
{
    if (!decoder)
        return;
    if (decoder->kind == GZIP)
        inflateEnd(&decoder->gzip);
    else if (decoder->kind == ZSTD)
        ZSTD_freeDStream(decoder->zstd);
    else
        iconv_close(decoder->converter);
    free(decoder->name);
    free(decoder);
}
