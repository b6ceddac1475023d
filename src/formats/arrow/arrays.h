/* The arrays of one record batch. An uncompressed buffer is read through a small window, so a
 * batch of any size costs little memory; a compressed one is unpacked whole, when first used. */
#ifndef FL_FORMATS_ARROW_ARRAYS_H
#define FL_FORMATS_ARROW_ARRAYS_H

#include "base/arena.h"
#include "base/buf.h"
#include "formats/arrow/flatbuffer.h"
#include "formats/arrow/schema.h"
#include "formats/columnar/bytes.h"
#include "io/input.h"
#include "value/value.h"

typedef struct {
    uint64_t offset, stored;
    fl_buf window;
    uint64_t window_at;
    bool is_whole;
} ar_buffer;

typedef struct ar_array {
    const ar_field *field;
    uint64_t length;
    bool has_nulls;
    ar_buffer *buffers; /* validity first */
    size_t buffer_count;
    struct ar_array *children;
} ar_array;

/* Zero is empty. */
typedef struct {
    fl_input *input;
    fl_codec codec;
    bool is_dictionary;
    uint64_t rows;
    ar_array *columns;
    ar_buffer *buffers;
    size_t buffer_count;
    fl_arena arena;
} ar_batch;

/* A dictionary's first batch, or one that adds to it. */
typedef struct {
    int64_t id;
    ar_batch batch;
} ar_dictionary;

typedef struct {
    const ar_dictionary *dictionaries;
    size_t dictionary_count;
    fl_arena *arena;
    size_t values, depth;
    fl_error *err;
    size_t most_values;
    bool only_counts; /* the values, and makes none */
} ar_reading;

/* From a RecordBatch table, whose body is at `body`. `input` and `is_dictionary` are set. */
FL_MUST_USE bool ar_batch_load(ar_batch *batch, ar_table table, uint64_t body, uint64_t body_size,
                               const ar_field *fields, size_t count, fl_error *err);
void ar_batch_free(ar_batch *batch);
/* The value lives in the arena. */
FL_MUST_USE bool ar_value_at(ar_reading *in, ar_batch *batch, const ar_array *array, uint64_t index,
                             fl_value *out);

#endif
