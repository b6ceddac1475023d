/* Snappy's raw format, in which most Parquet pages are stored. */
#ifndef FL_FORMATS_COLUMNAR_SNAPPY_H
#define FL_FORMATS_COLUMNAR_SNAPPY_H

#include "base/buf.h"

/* The low two bits of an element's first byte. A copy's offset takes one, two or four bytes. */
enum { FL_SNAPPY_LITERAL, FL_SNAPPY_COPY_1, FL_SNAPPY_COPY_2, FL_SNAPPY_COPY_4 };
/* A longer literal has its length in bytes of their own. */
#define FL_SNAPPY_SHORT_LITERAL 60

/* False unless `in` is sound, and holds just `size` bytes. */
FL_MUST_USE bool fl_snappy_unpack(fl_str in, char *out, size_t size);
/* Appends the bytes that libsnappy 1.1.9 gives. They never change, so neither do our files. */
void fl_snappy_pack(fl_str in, fl_buf *out);

#endif
