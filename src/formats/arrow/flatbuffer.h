/* Reads FlatBuffers, which Arrow's metadata is written in. An offset that leaves the buffer sets
 * `*damaged` and reads as absent, so a caller checks once, at the end. */
#ifndef FL_FORMATS_ARROW_FLATBUFFER_H
#define FL_FORMATS_ARROW_FLATBUFFER_H

#include "base/str.h"

typedef struct {
    fl_str buffer;
    bool *damaged;
    size_t at;    /* 0 if absent */
    size_t count; /* of a vector's items */
} ar_table;

ar_table ar_root(fl_str buffer, bool *damaged);
/* A signed field of `size` bytes. */
int64_t ar_int(ar_table table, size_t field, size_t size, int64_t fallback);
ar_table ar_child(ar_table table, size_t field);
ar_table ar_vector(ar_table table, size_t field, size_t item_size);
fl_str ar_text(ar_table table, size_t field);
/* Of a vector of tables. */
ar_table ar_item(ar_table vector, size_t index);
/* Of a vector of structs that are each `words` 64-bit numbers. */
uint64_t ar_word(ar_table vector, size_t words, size_t index, size_t word);

#endif
