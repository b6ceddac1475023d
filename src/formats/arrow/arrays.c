#include "formats/arrow/arrays.h"

#include "formats/arrow/numbers.h"
#include "formats/columnar/scalars.h"

#define WINDOW_SIZE ((uint64_t)32 << 10)

typedef struct {
    ar_batch *batch;
    ar_table nodes, variadic;
    size_t node, buffer, view;
} batch_loader;

static ar_array *load_arrays(batch_loader *in, const ar_field *fields, size_t count)
{
    static const size_t buffers[] = {[AR_BITS] = 2,       [AR_FIXED] = 2,  [AR_VARYING] = 3,
                                     [AR_VIEWS] = 2,      [AR_LIST] = 2,   [AR_LIST_VIEWS] = 3,
                                     [AR_FIXED_LIST] = 1, [AR_STRUCT] = 1, [AR_DICTIONARY] = 2};
    ar_array *arrays = fl_arena_zero(&in->batch->arena, count, sizeof *arrays);
    for (size_t i = 0; i < count && !*in->nodes.damaged; i++) {
        const ar_field *field = &fields[i];
        size_t own =
            buffers[field->layout] +
            (field->layout == AR_VIEWS ? (uint32_t)ar_word(in->variadic, 1, in->view++, 0) : 0);
        arrays[i] = (ar_array){field,
                               ar_word(in->nodes, 2, in->node, 0),
                               ar_word(in->nodes, 2, in->node, 1) != 0,
                               in->batch->buffers + in->buffer,
                               own,
                               NULL};
        in->node++;
        if ((in->buffer += own) > in->batch->buffer_count || arrays[i].length > (uint64_t)1 << 32)
            *in->nodes.damaged = true;
        else if (field->layout != AR_DICTIONARY)
            arrays[i].children = load_arrays(in, field->children, field->child_count);
    }
    return arrays;
}

void ar_batch_free(ar_batch *batch)
{
    for (size_t i = 0; i < batch->buffer_count; i++)
        fl_buf_free(&batch->buffers[i].window);
    fl_arena_free(&batch->arena);
    *batch = (ar_batch){batch->input, .is_dictionary = batch->is_dictionary};
}

bool ar_batch_load(ar_batch *batch, ar_table table, uint64_t body, uint64_t body_size,
                   const ar_field *fields, size_t count, fl_error *err)
{
    ar_batch_free(batch);
    ar_table places = ar_vector(table, AR_BATCH_BUFFERS, 16),
             compression = ar_child(table, AR_BATCH_COMPRESSION);
    batch->codec = !compression.at                ? FL_CODEC_NONE
                   : ar_int(compression, 0, 1, 0) ? FL_CODEC_ZSTD
                                                  : FL_CODEC_LZ4_FRAME;
    batch->rows = (uint64_t)ar_int(table, AR_BATCH_ROWS, 8, 0);
    batch->buffers =
        fl_arena_zero(&batch->arena, batch->buffer_count = places.count, sizeof(ar_buffer));
    for (size_t i = 0; i < places.count; i++) {
        uint64_t offset = ar_word(places, 2, i, 0), stored = ar_word(places, 2, i, 1);
        *table.damaged |= offset > body_size || stored > body_size - offset;
        batch->buffers[i] = (ar_buffer){body + offset, .stored = stored};
    }
    batch->columns =
        load_arrays(&(batch_loader){batch, ar_vector(table, AR_BATCH_NODES, 16),
                                    .variadic = ar_vector(table, AR_BATCH_VARIADIC, 8)},
                    fields, count);
    return !*table.damaged || fl_fail_damaged(err, "a batch does not fit the schema");
}

/* The size when unpacked comes first; -1 says that the rest is not compressed. */
static bool unpack_buffer(const ar_batch *batch, ar_buffer *buffer, fl_error *err)
{
    fl_buf stored = {0};
    bool ok = fl_read_range(batch->input, buffer->offset, buffer->stored, &stored, err);
    buffer->window.len = 0;
    if (ok && stored.len >= 8) {
        int64_t size = fl_little_signed(stored.data, 8);
        ok = fl_decompress(size == -1 ? FL_CODEC_NONE : batch->codec,
                           fl_str_from(fl_buf_view(&stored), 8),
                           size == -1 ? stored.len - 8 : (uint64_t)size, &buffer->window, err);
    }
    fl_buf_free(&stored);
    return ok;
}

static bool move_window(const ar_batch *batch, ar_buffer *buffer, uint64_t at, uint64_t len,
                        fl_error *err)
{
    if (batch->codec != FL_CODEC_NONE)
        return buffer->is_whole = unpack_buffer(batch, buffer, err);
    buffer->window_at = batch->is_dictionary ? 0 : FL_MIN(at, buffer->stored);
    len = FL_MIN(batch->is_dictionary ? UINT64_MAX : FL_MAX(len, WINDOW_SIZE),
                 buffer->stored - buffer->window_at);
    return fl_read_range(batch->input, buffer->offset + buffer->window_at, len, &buffer->window,
                         err);
}

static bool shows(const ar_buffer *buffer, uint64_t at, uint64_t len)
{
    return at >= buffer->window_at && len <= buffer->window.len &&
           at - buffer->window_at <= buffer->window.len - len;
}

/* The bytes last until the buffer is next read. */
static bool bytes_at(ar_reading *in, const ar_batch *batch, ar_buffer *buffer, uint64_t at,
                     uint64_t len, fl_str *out)
{
    *out = FL_STR("");
    if (len == 0)
        return true;
    if (len > FL_MAX_LENGTH)
        return fl_fail_too_long(in->err);
    if (!shows(buffer, at, len) && !buffer->is_whole &&
        !move_window(batch, buffer, at, len, in->err))
        return false;
    if (!shows(buffer, at, len))
        return fl_fail_damaged(in->err, "a value lies outside its buffer");
    *out = (fl_str){buffer->window.data + (at - buffer->window_at), len};
    return true;
}

static bool number_at(ar_reading *in, const ar_batch *batch, ar_buffer *buffer, size_t width,
                      uint64_t index, uint64_t *out)
{
    fl_str bytes;
    bool ok = bytes_at(in, batch, buffer, index * width, width, &bytes);
    *out = ok ? fl_little_endian(bytes.ptr, width) : 0;
    return ok;
}

static bool bit_at(ar_reading *in, const ar_batch *batch, ar_buffer *buffer, uint64_t index,
                   bool *out)
{
    uint64_t byte;
    bool ok = number_at(in, batch, buffer, 1, index / 8, &byte);
    *out = byte >> index % 8 & 1;
    return ok;
}

static fl_value fixed_value(const fl_type *type, fl_str bytes, fl_arena *arena)
{
    if (type->kind == FL_TYPE_FLOAT)
        return fl_float_value(bytes);
    if (type->kind == FL_TYPE_DECIMAL)
        return fl_decimal_value(type, bytes, false, arena);
    if (fl_type_is(type, "uuid"))
        return fl_uuid_value(bytes, arena);
    if (type->kind == FL_TYPE_BINARY || type->kind == FL_TYPE_STRING)
        return fl_text_or_bytes(fl_arena_str(arena, bytes));
    int64_t stored = fl_little_signed(bytes.ptr, bytes.len);
    return fl_integer_value(
        type,
        type->kind == FL_TYPE_DATE && bytes.len == 8 ? stored / (1000 * FL_SECONDS_A_DAY) : stored,
        arena);
}

/* A length, then a short text itself, or else a prefix, a buffer's number and an offset. */
static bool follow_view(ar_reading *in, const ar_batch *batch, const ar_array *array, fl_str *bytes)
{
    uint64_t len = fl_little_endian(bytes->ptr, 4),
             buffer = 2 + fl_little_endian(bytes->ptr + 8, 4);
    if (len <= 12) {
        *bytes = (fl_str){bytes->ptr + 4, len};
        return true;
    }
    return buffer < array->buffer_count
               ? bytes_at(in, batch, &array->buffers[buffer], fl_little_endian(bytes->ptr + 12, 4),
                          len, bytes)
               : fl_fail_damaged(in->err, "a value lies outside its buffer");
}

static bool range_at(ar_reading *in, const ar_batch *batch, const ar_array *array, uint64_t index,
                     uint64_t *start, uint64_t *len)
{
    size_t width = array->field->width;
    bool has_sizes = array->field->layout == AR_LIST_VIEWS;
    *start = index * width;
    *len = width;
    if (array->field->layout == AR_FIXED_LIST)
        return true;
    bool ok = number_at(in, batch, &array->buffers[1], width, index, start) &&
              number_at(in, batch, &array->buffers[1 + has_sizes], width, index + !has_sizes, len);
    *len -= has_sizes ? 0 : *start;
    return ok;
}

/* `start` is a list's first item, or a struct's own index. */
static bool count_within(ar_reading *in, ar_batch *batch, const ar_array *array, uint64_t start,
                         uint64_t count)
{
    bool is_list = array->field->type->item, ok = true;
    fl_value unmade;
    if (is_list && array->children->field->type->kind < FL_TYPE_LIST)
        return true;
    for (uint64_t i = 0; ok && i < count; i++)
        ok = ar_value_at(in, batch, &array->children[is_list ? 0 : i], start + (is_list ? i : 0),
                         &unmade);
    return ok;
}

static bool nested_at(ar_reading *in, ar_batch *batch, const ar_array *array, uint64_t index,
                      fl_value *out)
{
    const fl_type *type = array->field->type;
    uint64_t start = 0, count = type->field_count;
    if (type->item && !range_at(in, batch, array, index, &start, &count))
        return false;
    in->values += FL_MIN(count, FL_MAX_ROW_VALUES + 1);
    if (in->values > in->most_values)
        return fl_fail_too_many_values(in->err);
    if (in->only_counts)
        return count_within(in, batch, array, type->item ? start : index, count);
    bool ok = true;
    if (type->item) {
        fl_value *items = FL_ARENA_ARRAY(in->arena, fl_value, count);
        for (size_t i = 0; ok && i < count; i++)
            ok = ar_value_at(in, batch, array->children, start + i, &items[i]);
        *out = fl_list(items, count);
    } else {
        fl_member *members = fl_arena_zero(in->arena, count, sizeof *members);
        for (size_t i = 0; ok && i < count; i++) {
            members[i].key = type->fields[i].name;
            ok = ar_value_at(in, batch, &array->children[i], index, &members[i].value);
        }
        *out = fl_map(members, count);
    }
    return ok;
}

static bool look_up(ar_reading *in, int64_t id, uint64_t index, fl_value *out)
{
    for (size_t i = 0; i < in->dictionary_count && in->depth < FL_MAX_SCHEMA_DEPTH; i++) {
        ar_batch *batch = (ar_batch *)&in->dictionaries[i].batch;
        if (in->dictionaries[i].id != id)
            continue;
        if (index < batch->rows) {
            in->depth++;
            bool ok = ar_value_at(in, batch, batch->columns, index, out);
            in->depth--;
            return ok;
        }
        index -= batch->rows;
    }
    return fl_fail_damaged(in->err, "a value is not in its dictionary");
}

bool ar_value_at(ar_reading *in, ar_batch *batch, const ar_array *array, uint64_t index,
                 fl_value *out)
{
    const ar_field *field = array->field;
    bool present = field->layout != AR_NOTHING, ok;
    uint64_t start, len;
    fl_str bytes;
    *out = fl_null();
    if (in->only_counts && field->type->kind < FL_TYPE_LIST)
        return true;
    if (index >= array->length)
        return fl_fail_damaged(in->err, "an array ends early");
    if (present && array->has_nulls && !bit_at(in, batch, array->buffers, index, &present))
        return false;
    switch (present ? field->layout : AR_NOTHING) {
    case AR_NOTHING:
        return true;
    case AR_BITS:
        *out = fl_bool(false);
        return bit_at(in, batch, &array->buffers[1], index, &out->boolean);
    case AR_DICTIONARY:
        return number_at(in, batch, &array->buffers[1], field->width, index, &start) &&
               look_up(in, field->dictionary, start, out);
    case AR_FIXED:
    case AR_VIEWS:
        ok = bytes_at(in, batch, &array->buffers[1], index * field->width, field->width, &bytes) &&
             (field->layout == AR_FIXED || follow_view(in, batch, array, &bytes));
        break;
    case AR_VARYING:
        ok = range_at(in, batch, array, index, &start, &len) &&
             bytes_at(in, batch, &array->buffers[2], start, len, &bytes);
        break;
    default:
        return nested_at(in, batch, array, index, out);
    }
    if (ok)
        *out = fixed_value(field->type, bytes, in->arena);
    return ok;
}
