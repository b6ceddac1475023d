#include "io/decoder.h"

#include <bzlib.h>
#include <errno.h>
#include <iconv.h>
#include <lzma.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/alloc.h"

#define PIECE_SIZE ((size_t)256 << 10)
#define ZSTD_WINDOW_LOG 31 /* what `zstd --long=31` writes */
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)
#define XZ_MEMORY ((uint64_t)2 << 30) /* xz writes dictionaries of up to 1.5 GiB */
/* Deflate stops near 1,000 to 1, and the other codecs pass that only on endless repetition. */
#define MAX_EXPANSION 5000
#define EXPANSION_ALLOWED_FREELY ((uint64_t)256 << 20)

typedef enum { GZIP, ZSTD, BZIP2, XZ, ENCODING } decoder_kind;

struct fl_decoder {
    decoder_kind kind;
    char *name;
    bool unfinished; /* inside a member, frame or stream */
    union {
        z_stream gzip;
        ZSTD_DStream *zstd;
        bz_stream bzip2;
        lzma_stream xz;
        iconv_t converter;
    };
};

bool fl_check_expansion(uint64_t packed, uint64_t unpacked, fl_error *err)
{
    if (unpacked > EXPANSION_ALLOWED_FREELY && unpacked / MAX_EXPANSION > packed)
        return fl_fail(err, FL_BAD_INPUT,
                       "the file expands to over %d times its size; if that is meant, "
                       "decompress it first",
                       MAX_EXPANSION);
    return true;
}

bool fl_check_packing(fl_str start, fl_error *err)
{
    const struct {
        size_t at;
        fl_str magic;
        const char *what, *command;
    } signs[] = {
        {257, FL_STR("ustar\0"), "a tar archive", "tar xf"},
        {257, FL_STR("ustar  \0"), "a tar archive", "tar xf"},
        {0, FL_STR("7z\xBC\xAF\x27\x1C"), "a 7z archive", "7z x"},
        {0, FL_STR("Rar!\x1A\x07"), "a rar archive", "unrar x"},
        {0, FL_STR("PK\x07\x08"), "a zip archive in several parts", "7z x"},
        {0, FL_STR("\x04\x22\x4D\x18"), "lz4 data", "lz4 -d"},
        {0, FL_STR("\x02\x21\x4C\x18"), "lz4 data", "lz4 -d"},
        {0, FL_STR("\x5D\0\0"), "lzma data", "xz -d"},
        {0, FL_STR("LZIP\x01"), "lzip data", "lzip -d"},
        {0, FL_STR("\x89LZO\0"), "lzo data", "lzop -d"},
        {0, FL_STR("\x1F\x9D"), "the output of `compress`", "gzip -d"},
        {0, FL_STR("\xFF\x06\0\0sNaPpY"), "snappy data", "snzip -d"},
    };
    for (size_t i = 0; i < FL_COUNT(signs); i++)
        if (start.len > signs[i].at &&
            fl_str_starts(fl_str_from(start, signs[i].at), signs[i].magic))
            return fl_fail(err, FL_BAD_INPUT,
                           "this is %s, which fieldlens cannot unpack; run `%s` on it first",
                           signs[i].what, signs[i].command);
    return true;
}

static bool starts_zstd(fl_str start)
{
    bool skippable_frame = start.len >= 4 && (start.ptr[0] & 0xF0) == 0x50 &&
                           memcmp(start.ptr + 1, "\x2A\x4D\x18", 3) == 0;
    return skippable_frame || fl_str_starts(start, FL_STR("\x28\xB5\x2F\xFD"));
}

/* Text may start with "BZh" too, so the mark of the first block or of the end must follow. */
static bool starts_bzip2(fl_str start)
{
    return start.len > 4 && fl_str_starts(start, FL_STR("BZh")) &&
           (fl_str_starts(fl_str_from(start, 4), FL_STR("1AY&SY")) ||
            fl_str_starts(fl_str_from(start, 4), FL_STR("\x17\x72\x45\x38\x50\x90")));
}

static fl_decoder *new_decoder(decoder_kind kind, const char *name)
{
    fl_decoder *decoder = FL_NEW(fl_decoder);
    decoder->kind = kind;
    decoder->name = fl_strdup(name);
    return decoder;
}

fl_decoder *fl_decoder_for(fl_str start)
{
    fl_decoder *decoder = NULL;
    if (fl_str_starts(start, FL_STR("\x1F\x8B"))) {
        decoder = new_decoder(GZIP, "gzip");
        if (inflateInit2(&decoder->gzip, GZIP_WINDOW_BITS) != Z_OK)
            fl_out_of_memory();
    } else if (starts_zstd(start)) {
        decoder = new_decoder(ZSTD, "zstd");
        decoder->zstd = ZSTD_createDStream();
        if (!decoder->zstd)
            fl_out_of_memory();
        ZSTD_DCtx_setParameter(decoder->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOW_LOG);
    } else if (starts_bzip2(start)) {
        decoder = new_decoder(BZIP2, "bzip2");
    } else if (fl_str_starts(start, FL_STR("\xFD\x37zXZ\0"))) {
        decoder = new_decoder(XZ, "xz");
    }
    return decoder;
}

/* Python puts `_` and `-` where it likes, as in `utf_16_le`; iconv knows the names without them. */
static iconv_t open_python_name(const char *encoding)
{
    fl_buf bare = {0};
    for (const char *at = encoding; *at; at++)
        if (*at != '_' && *at != '-')
            fl_buf_char(&bare, *at);
    fl_str name = fl_buf_view(&bare);
    iconv_t converter = iconv_open("UTF-8", fl_str_is_nocase(name, "utf8sig")    ? "UTF-8"
                                            : fl_str_is_nocase(name, "macroman") ? "MACINTOSH"
                                            : name.len > 0 ? fl_buf_cstr(&bare)
                                                           : encoding);
    fl_buf_free(&bare);
    return converter;
}

fl_decoder *fl_decoder_from(const char *encoding, fl_error *err)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        converter = open_python_name(encoding);
    if (converter == (iconv_t)-1) {
        fl_error_set(err, FL_BAD_USAGE,
                     "no encoding `%s`; common ones are windows-1252, latin1, utf-16 and cp932, "
                     "and `iconv -l` lists them all",
                     encoding);
        return NULL;
    }
    fl_decoder *decoder = new_decoder(ENCODING, encoding);
    decoder->converter = converter;
    return decoder;
}

static bool fail_damaged(const fl_decoder *decoder, const char *cause, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT, "the %s data is damaged (%s); fetch the file again",
                   decoder->name, cause);
}

/* Passes the zeros that may pad a stream, and says whether another one follows. */
static bool skip_padding(fl_str *in)
{
    while (in->len > 0 && in->ptr[0] == '\0')
        *in = fl_str_from(*in, 1);
    return in->len > 0;
}

static bool run_gzip(fl_decoder *decoder, fl_str *in, fl_buf *out, fl_error *err)
{
    z_stream *stream = &decoder->gzip;
    if (!decoder->unfinished)
        inflateReset(stream);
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

static bool run_bzip2(fl_decoder *decoder, fl_str *in, fl_buf *out, fl_error *err)
{
    bz_stream *stream = &decoder->bzip2;
    if (!decoder->unfinished) {
        BZ2_bzDecompressEnd(stream);
        if (BZ2_bzDecompressInit(stream, 0, 0) != BZ_OK)
            fl_out_of_memory();
    }
    stream->next_in = (char *)in->ptr; /* libbz2 does not write there */
    stream->avail_in = (unsigned)in->len;
    stream->next_out = fl_buf_reserve(out, PIECE_SIZE);
    stream->avail_out = PIECE_SIZE;
    int result = BZ2_bzDecompress(stream);
    *in = fl_str_from(*in, in->len - stream->avail_in);
    out->len += PIECE_SIZE - stream->avail_out;
    decoder->unfinished = result != BZ_STREAM_END;
    if (result == BZ_MEM_ERROR)
        fl_out_of_memory();
    return result == BZ_OK || result == BZ_STREAM_END ||
           fail_damaged(decoder, result == BZ_DATA_ERROR ? "a bad block" : "a bad header", err);
}

static bool run_xz(fl_decoder *decoder, fl_str *in, fl_buf *out, fl_error *err)
{
    lzma_stream *stream = &decoder->xz;
    if (!decoder->unfinished && lzma_stream_decoder(stream, XZ_MEMORY, 0) != LZMA_OK)
        fl_out_of_memory();
    stream->next_in = (const uint8_t *)in->ptr;
    stream->avail_in = in->len;
    stream->next_out = (uint8_t *)fl_buf_reserve(out, PIECE_SIZE);
    stream->avail_out = PIECE_SIZE;
    lzma_ret result = lzma_code(stream, LZMA_RUN);
    *in = fl_str_from(*in, in->len - stream->avail_in);
    out->len += PIECE_SIZE - stream->avail_out;
    decoder->unfinished = result != LZMA_STREAM_END;
    if (result == LZMA_MEM_ERROR)
        fl_out_of_memory();
    if (result == LZMA_MEMLIMIT_ERROR)
        return fl_fail(err, FL_BAD_INPUT,
                       "the xz data needs more than the limit of 2 GiB of memory; run `xz -d` on "
                       "it first");
    return result == LZMA_OK || result == LZMA_STREAM_END || result == LZMA_BUF_ERROR ||
           fail_damaged(decoder, result == LZMA_DATA_ERROR ? "a bad block" : "a bad header", err);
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
    static bool (*const runs[])(fl_decoder *, fl_str *, fl_buf *,
                                fl_error *) = {[GZIP] = run_gzip,
                                               [ZSTD] = run_zstd,
                                               [BZIP2] = run_bzip2,
                                               [XZ] = run_xz,
                                               [ENCODING] = run_converter};
    static const char first_bytes[] = {
        [GZIP] = '\x1F', [BZIP2] = 'B', [XZ] = '\xFD', [ENCODING] = 0};
    char first = first_bytes[decoder->kind];
    if (first && !decoder->unfinished) {
        if (!skip_padding(in))
            return true;
        if (in->ptr[0] != first)
            return fail_damaged(decoder, "other bytes follow its end", err);
    }
    return runs[decoder->kind](decoder, in, out, err);
}

void fl_decoder_flush(fl_decoder *decoder, fl_buf *out)
{
    if (decoder->kind != ENCODING)
        return;
    char *to = fl_buf_reserve(out, PIECE_SIZE);
    size_t room = PIECE_SIZE;
    iconv(decoder->converter, NULL, NULL, &to, &room);
    out->len += PIECE_SIZE - room;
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
    else if (decoder->kind == BZIP2)
        BZ2_bzDecompressEnd(&decoder->bzip2);
    else if (decoder->kind == XZ)
        lzma_end(&decoder->xz);
    else
        iconv_close(decoder->converter);
    free(decoder->name);
    free(decoder);
}
