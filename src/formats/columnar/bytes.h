/* What Parquet and Arrow share: ranges of a file, their codecs, and the words for damage. */
#ifndef FL_FORMATS_COLUMNAR_BYTES_H
#define FL_FORMATS_COLUMNAR_BYTES_H

#include <endian.h>

#include "base/buf.h"
#include "base/error.h"
#include "base/number.h"
#include "io/input.h"
#include "value/schema.h"

/* The most values in one row, and the most bytes in one page or buffer. */
#define FL_MAX_ROW_VALUES ((size_t)1 << 26)
#define FL_MAX_BLOCK ((size_t)INT32_MAX)
/* A row of more values than this is counted to its end before they are made. */
#define FL_MANY_ROW_VALUES ((size_t)1 << 20)
/* The deepest nesting of a schema. */
#define FL_MAX_SCHEMA_DEPTH 200

#define fl_fail_damaged(err, what) \
    fl_fail(err, FL_BAD_INPUT, "the file is cut short or damaged (%s); fetch it again", what)

#define fl_fail_too_many_values(err)                                         \
    fl_fail(err, FL_BAD_INPUT, "a row has more values than the limit of %s", \
            fl_grouped(FL_MAX_ROW_VALUES).text)
#define fl_fail_too_long(err) \
    fl_fail(err, FL_BAD_INPUT, "a value is longer than the limit of 1 GiB")

/* Up to 8 bytes, the least significant first. */
static inline uint64_t fl_little_endian(const char *bytes, size_t len)
{
    uint64_t word = 0;
    if (len == 4 || len == 8)
        len == 4 ? memcpy(&word, bytes, 4) : memcpy(&word, bytes, 8);
    else
        memcpy(&word, bytes, len);
    return le64toh(word);
}

static inline int64_t fl_little_signed(const char *bytes, size_t len)
{
    uint64_t sign = (uint64_t)1 << ((8 * len - 1) & 63);
    return (int64_t)((fl_little_endian(bytes, len) ^ sign) - sign);
}

static inline void fl_buf_little(fl_buf *out, uint64_t word, size_t len)
{
    word = htole64(word);
    fl_buf_add(out, &word, len);
}

/* In 4 or 8 bytes. */
static inline void fl_buf_float(fl_buf *out, double real, size_t len)
{
    union {
        float single;
        double real;
        uint32_t narrow;
        uint64_t wide;
    } number = {.real = real};
    if (len == 4)
        number.single = (float)real;
    fl_buf_little(out, len == 4 ? number.narrow : number.wide, len);
}

/* Replaces the contents of `out`. A range that leaves the file is damage. */
FL_MUST_USE bool fl_read_range(fl_input *input, uint64_t offset, uint64_t len, fl_buf *out,
                               fl_error *err);

typedef enum {
    FL_CODEC_NONE,
    FL_CODEC_SNAPPY,
    FL_CODEC_GZIP,
    FL_CODEC_BROTLI,
    FL_CODEC_ZSTD,
    FL_CODEC_LZ4,
    FL_CODEC_LZ4_HADOOP,
    FL_CODEC_LZ4_FRAME
} fl_codec;

/* Appends exactly `size` bytes. */
FL_MUST_USE bool fl_decompress(fl_codec codec, fl_str in, uint64_t size, fl_buf *out,
                               fl_error *err);
/* Rows are maps, so two fields of one struct cannot share a name. */
FL_MUST_USE bool fl_check_field_names(const fl_type *parent, fl_error *err);

#endif
