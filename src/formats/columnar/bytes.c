#include "formats/columnar/bytes.h"

#include <brotli/decode.h>
#include <lz4.h>
#include <lz4frame.h>
#include <snappy-c.h>
#include <zstd.h>

#include "base/alloc.h"
#include "base/tables/intern.h"
#include "base/utf8.h"
#include "io/decoder.h"

static bool check_block_size(uint64_t size, fl_error *err)
{
    return size <= FL_MAX_BLOCK || fl_fail(err, FL_BAD_INPUT,
                                           "a page or buffer is larger than the limit of 2 GiB; "
                                           "save the file with smaller pages or batches");
}

bool fl_read_range(fl_input *input, uint64_t offset, uint64_t len, fl_buf *out, fl_error *err)
{
    uint64_t size;
    out->len = 0;
    if (!fl_input_size(input, &size, err))
        return false;
    if (offset > size || len > size - offset)
        return fl_fail_damaged(err, "it refers to bytes past its end");
    return check_block_size(len, err) &&
           fl_input_read(input, offset, fl_buf_reserve(out, len), len, &out->len, err) &&
           (out->len == len || fl_fail_damaged(err, "it has shrunk"));
}

static bool unpack_lz4(fl_str in, char *out, size_t size)
{
    return LZ4_decompress_safe(in.ptr, out, (int)in.len, (int)size) == (int)size;
}

/* Hadoop puts two big-endian sizes before each block. */
static bool unpack_hadoop(fl_str in, char *out, size_t size)
{
    while (in.len >= 8) {
        size_t plain = __builtin_bswap32((uint32_t)fl_little_endian(in.ptr, 4)),
               packed = __builtin_bswap32((uint32_t)fl_little_endian(in.ptr + 4, 4));
        if (plain > size || packed > in.len - 8 ||
            !unpack_lz4(fl_str_slice(in, 8, 8 + packed), out, plain))
            return false;
        in = fl_str_from(in, 8 + packed);
        out += plain;
        size -= plain;
    }
    return in.len == 0 && size == 0;
}

static bool unpack_lz4_frame(fl_str in, char *out, size_t size)
{
    LZ4F_dctx *context;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)))
        fl_out_of_memory();
    size_t made = size;
    bool ok = LZ4F_decompress(context, out, &made, in.ptr, &in.len, NULL) == 0 && made == size;
    LZ4F_freeDecompressionContext(context);
    return ok;
}

static bool unpack_gzip(fl_str in, size_t end, fl_buf *out)
{
    fl_decoder *decoder = fl_decoder_for(in);
    fl_error ignored;
    bool ok = decoder != NULL;
    for (size_t state = SIZE_MAX; ok && out->len <= end && state != (in.len << 32 ^ out->len);) {
        state = in.len << 32 ^ out->len;
        ok = fl_decoder_run(decoder, &in, out, &ignored);
    }
    ok = ok && out->len == end && fl_decoder_finish(decoder, in.len, &ignored);
    fl_decoder_free(decoder);
    return ok;
}

static bool unpack(fl_codec codec, fl_str in, char *out, size_t size)
{
    size_t made = size;
    switch (codec) {
    case FL_CODEC_SNAPPY:
        return snappy_uncompress(in.ptr, in.len, out, &made) == SNAPPY_OK && made == size;
    case FL_CODEC_BROTLI:
        return BrotliDecoderDecompress(in.len, (const uint8_t *)in.ptr, &made, (uint8_t *)out) ==
                   BROTLI_DECODER_RESULT_SUCCESS &&
               made == size;
    case FL_CODEC_ZSTD:
        return ZSTD_decompress(out, size, in.ptr, in.len) == size;
    case FL_CODEC_LZ4:
        return unpack_lz4(in, out, size);
    case FL_CODEC_LZ4_HADOOP: /* some writers put bare blocks under this codec's number */
        return unpack_hadoop(in, out, size) || unpack_lz4(in, out, size);
    case FL_CODEC_LZ4_FRAME:
        return unpack_lz4_frame(in, out, size);
    default:
        memcpy(out, in.ptr, FL_MIN(in.len, size));
        return in.len == size;
    }
}

bool fl_decompress(fl_codec codec, fl_str in, uint64_t size, fl_buf *out, fl_error *err)
{
    if (!check_block_size(size, err))
        return false;
    size_t end = out->len + size;
    char *room = fl_buf_reserve(out, size);
    if (size > 0 &&
        !(codec == FL_CODEC_GZIP ? unpack_gzip(in, end, out) : unpack(codec, in, room, size)))
        return fl_fail_damaged(err, "a block does not decompress");
    out->len = end;
    return true;
}

bool fl_check_field_names(const fl_type *parent, fl_error *err)
{
    fl_intern names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < parent->field_count; i++) {
        fl_str name = parent->fields[i].name;
        ok = !fl_utf8_valid(name)
                 ? fl_fail_damaged(err, "a field's name is not UTF-8")
                 : fl_intern_add(&names, name) == i ||
                       fl_fail(err, FL_BAD_INPUT, "two fields are named `%.*s`; rename one",
                               FL_STR_ARG(name));
    }
    fl_intern_free(&names);
    return ok;
}
