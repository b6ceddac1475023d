/* Writes an Arrow IPC stream, uncompressed, so that `datasets` can map it into memory. */
#include <stdlib.h>

#include "formats/arrow/builder.h"
#include "formats/arrow/numbers.h"
#include "formats/arrow/write_schema.h"
#include "formats/columnar/bytes.h"
#include "formats/columnar/file_types.h"
#include "formats/features.h"

/* A batch ends with the row that takes its rows' sizes to this. */
#define BATCH_BYTES ((size_t)4 << 20)

typedef struct {
    fl_output *output;
    fl_column root;
    size_t size;
    fl_buf message;
} arrow_writer;

/* A batch's body, and the vectors that describe it. */
typedef struct {
    FL_VEC(fl_str) buffers;
    uint64_t size;
    fl_buf nodes, places, variadic;
    fl_arena arena;
} batch_body;

typedef struct {
    fl_column root;
    FL_VEC(size_t) sizes; /* by row */
    atomic_uint *notes;
} arrow_chunk;

/* Dictionaries are written out, as `datasets` would have to do on each loading. */
static const fl_type *without_categories(const fl_type *type, fl_arena *arena)
{
    fl_type *plain = fl_type_with_parts(type, without_categories, arena);
    plain->categories = (fl_str){0};
    return plain;
}

static const fl_schema *store(const fl_schema *schema, fl_arena *arena)
{
    return without_categories(fl_features_storable(schema, arena), arena);
}

static void *open_chunk(void *writer, const fl_write_options *options)
{
    (void)writer;
    arrow_chunk *chunk = FL_NEW(arrow_chunk);
    fl_columns_init_wide(&chunk->root, options->schema);
    chunk->notes = options->notes;
    return chunk;
}

static bool add_row(void *self, const fl_value *row, fl_error *err)
{
    arrow_chunk *chunk = self;
    size_t size;
    bool ok = fl_columns_add_row(&chunk->root, row, chunk->notes, &size, err);
    FL_PUSH(chunk->sizes, size);
    return ok;
}

static void close_chunk(void *self)
{
    arrow_chunk *chunk = self;
    fl_columns_free(&chunk->root);
    free(chunk->sizes.items);
    free(chunk);
}

static size_t padding_of(fl_str buffer)
{
    return (0 - buffer.len) % 8;
}

static void add_buffer(batch_body *body, fl_str buffer)
{
    FL_ARENA_PUSH(&body->arena, body->buffers, buffer);
    fl_buf_little(&body->places, body->size, 8);
    fl_buf_little(&body->places, buffer.len, 8);
    body->size += buffer.len + padding_of(buffer);
}

/* A length, then a short text itself, or else a prefix and where it lies in the one data buffer. */
static fl_str views_of(const fl_column *column, fl_arena *arena)
{
    enum { VIEW = 16, SHORT = 12 };
    fl_buf views = {0};
    for (size_t i = 0; i < column->length; i++) {
        uint64_t start = fl_little_endian(column->offsets.data + 4 * i, 4),
                 len = fl_little_endian(column->offsets.data + 4 * i + 4, 4) - start;
        fl_buf_little(&views, len, 4);
        fl_buf_add(&views, fl_buf_view(&column->data).ptr + start, len > SHORT ? 4 : len);
        if (len > SHORT)
            fl_buf_little(&views, start << 32, 8);
        fl_buf_repeat(&views, '\0', (0 - views.len) % VIEW);
    }
    return fl_arena_take(arena, &views);
}

static void add_children(batch_body *body, const fl_column *parent)
{
    for (const fl_column *column = parent->children;
         column < parent->children + parent->child_count; column++) {
        fl_buf_little(&body->nodes, column->length, 8);
        fl_buf_little(&body->nodes, column->nulls, 8);
        if (column->type->kind == FL_TYPE_NULL)
            continue;
        add_buffer(body, column->nulls ? fl_buf_view(&column->valid) : FL_STR(""));
        if (ar_is_view(column->type)) {
            add_buffer(body, views_of(column, &body->arena));
            fl_buf_little(&body->variadic, 1, 8);
        } else if (column->offset_width) {
            add_buffer(body, fl_buf_view(&column->offsets));
        }
        if (column->child_count == 0)
            add_buffer(body, fl_buf_view(&column->data));
        add_children(body, column);
    }
}

static bool write_batch(arrow_writer *writer, fl_error *err)
{
    static const char zeros[8];
    batch_body body = {0};
    fl_buf *out = &writer->message;
    add_children(&body, &writer->root);
    size_t header = ar_begin_message(out, AR_RECORD_BATCH, body.size);
    size_t batch = AR_PUT_TABLE(out, header, AR_NUMBER(writer->root.length), AR_LINK, AR_LINK, {0},
                                {.is_there = body.variadic.len > 0});
    ar_put_structs(out, ar_link(batch, AR_BATCH_NODES), fl_buf_view(&body.nodes), 16);
    ar_put_structs(out, ar_link(batch, AR_BATCH_BUFFERS), fl_buf_view(&body.places), 16);
    if (body.variadic.len > 0)
        ar_put_structs(out, ar_link(batch, AR_BATCH_VARIADIC), fl_buf_view(&body.variadic), 8);
    ar_end_message(out);
    bool ok = fl_output_write(writer->output, fl_buf_view(out), err);
    for (size_t i = 0; ok && i < body.buffers.count; i++)
        ok = fl_output_write(writer->output, body.buffers.items[i], err) &&
             fl_output_write(writer->output, (fl_str){zeros, padding_of(body.buffers.items[i])},
                             err);
    fl_buf_free(&body.nodes);
    fl_buf_free(&body.places);
    fl_buf_free(&body.variadic);
    fl_arena_free(&body.arena);
    fl_columns_clear(&writer->root);
    writer->size = 0;
    return ok;
}

static void close_writer(void *self)
{
    arrow_writer *writer = self;
    fl_columns_free(&writer->root);
    fl_buf_free(&writer->message);
    free(writer);
}

static void *open_writer(fl_output *output, const fl_write_options *options, fl_error *err)
{
    arrow_writer *writer = FL_NEW(arrow_writer);
    writer->output = output;
    fl_columns_init(&writer->root, options->schema);
    ar_schema_write(&writer->root, false, &writer->message);
    if (fl_output_write(output, fl_buf_view(&writer->message), err))
        return writer;
    close_writer(writer);
    return NULL;
}

static bool append(void *self, void *rows, fl_error *err)
{
    arrow_writer *writer = self;
    arrow_chunk *chunk = rows;
    for (size_t first = 0, end = 0; first < chunk->sizes.count; first = end) {
        while (end < chunk->sizes.count && writer->size < BATCH_BYTES)
            writer->size += chunk->sizes.items[end++];
        fl_columns_append(&writer->root, &chunk->root, first, end);
        if (writer->size >= BATCH_BYTES && !write_batch(writer, err))
            return false;
    }
    fl_columns_clear(&chunk->root);
    chunk->sizes.count = 0;
    return true;
}

static bool finish(void *self, fl_error *err)
{
    arrow_writer *writer = self;
    return (writer->root.length == 0 || write_batch(writer, err)) &&
           fl_output_write(writer->output, FL_STR("\xFF\xFF\xFF\xFF\0\0\0\0"), err);
}

static const fl_chunk_ops chunk_ops = {open_chunk, add_row, .append = append, close_chunk};

const fl_writer_type fl_arrow_writer = {
    .name = "arrow",
    .needs_schema = true,
    .is_binary = true,
    .takes_arrays = true,
    .store = store,
    .check_schema = fl_columnar_check_schema,
    .conclude = fl_columnar_conclude,
    .declare = fl_columnar_declare,
    .chunks = &chunk_ops,
    .open = open_writer,
    .finish = finish,
    .close = close_writer,
};
