/* Writes Parquet: plain values in version 1 pages, compressed by snappy, with checksums, an offset
 * index and Hugging Face's features. Only Arrow's dictionary types get a dictionary page. */
#include <snappy-c.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/buf.h"
#include "base/serial.h"
#include "formats/arrow/numbers.h"
#include "formats/columnar/bytes.h"
#include "formats/columnar/file_types.h"
#include "formats/features.h"
#include "formats/parquet/arrow_schema.h"
#include "formats/parquet/metadata.h"
#include "formats/parquet/shred.h"
#include "formats/writer.h"
#include "formats/writing.h"
#include "io/output.h"
#include "value/schema.h"

#define PAGE_BYTES ((size_t)256 << 10)
#define GROUP_BYTES ((size_t)24 << 20)

typedef struct {
    uint64_t offset, size, first_row;
} page_place;

typedef struct {
    fl_buf repetitions, definitions, values; /* of the open page; a byte a level */
    uint64_t first_row;
    fl_buf pages;
    FL_VEC(page_place) places;
    uint64_t entries, size;
    fl_intern dictionary; /* of this row group; `values` then holds its numbers, 4 bytes each */
    fl_buf dictionary_page;
} column_writer;

/* A ColumnChunk that lacks just the place of its index. */
typedef struct {
    fl_str start;
    uint64_t index_offset, index_size;
} written_chunk;

typedef struct {
    fl_output *output;
    const fl_schema *schema;
    pq_layout layout;
    column_writer *columns;
    uint64_t rows, size; /* of the open row group */
    FL_VEC(pq_group) groups;
    FL_VEC(written_chunk) chunks;
    fl_buf indexes, plain, packed;
    bool has_long_dictionary; /* longer than its type's index can count */
} parquet_writer;

/* Parquet has no seconds, no dates in milliseconds and no negative scale. */
static const fl_type *parquet_type(const fl_type *type, fl_arena *arena)
{
    fl_type *stored = fl_type_with_parts(type, parquet_type, arena);
    if (type->kind == FL_TYPE_TIME || type->kind == FL_TYPE_TIMESTAMP)
        stored->unit = FL_MAX(type->unit, FL_MILLISECONDS);
    if (type->kind == FL_TYPE_DATE || type->scale < 0) {
        stored->dtype = NULL;
        stored->precision -= type->scale;
        stored->scale = 0;
    }
    return stored;
}

static const fl_schema *store(const fl_schema *schema, fl_arena *arena)
{
    return parquet_type(fl_features_storable(schema, arena), arena);
}

static bool write_row(void *row_writer, const fl_row *row, fl_buf *out, fl_error *err)
{
    const fl_write_options *options = row_writer;
    return options->schema->field_count > 0
               ? pq_shred(options->schema, &row->value, options->notes, out, err)
               : fl_fail(err, FL_BAD_INPUT, "Parquet cannot hold rows that have no fields");
}

static bool has_dictionary(const pq_leaf *leaf)
{
    return leaf->type->index_bits && leaf->physical == PQ_BYTE_ARRAY;
}

/* The known categories come first and in order, whether or not the rows have them. */
static void start_dictionary(const pq_leaf *leaf, column_writer *column)
{
    fl_intern_clear(&column->dictionary);
    for (fl_loader from = {.rest = leaf->type->categories}; from.rest.len > 0;)
        fl_intern_add(&column->dictionary, fl_load_text(&from));
}

static void *open_writer(fl_output *output, const fl_write_options *options, fl_error *err)
{
    if (!fl_output_write(output, FL_STR(PQ_MAGIC), err))
        return NULL;
    parquet_writer *writer = FL_NEW(parquet_writer);
    *writer = (parquet_writer){.output = output, .schema = options->schema};
    pq_layout_make(options->schema, &writer->layout);
    writer->columns = fl_calloc(writer->layout.leaves.count, sizeof *writer->columns);
    for (size_t i = 0; i < writer->layout.leaves.count; i++)
        start_dictionary(&writer->layout.leaves.items[i], &writer->columns[i]);
    return writer;
}

static void put_levels(const fl_buf *levels, fl_buf *out)
{
    size_t start = out->len;
    fl_buf_little(out, 0, 4);
    for (size_t at = 0, end; at < levels->len; at = end) {
        for (end = at; end < levels->len && levels->data[end] == levels->data[at];)
            end++;
        fl_buf_varint(out, (end - at) << 1);
        fl_buf_char(out, levels->data[at]);
    }
    memcpy(out->data + start, &(uint32_t){htole32((uint32_t)(out->len - start - 4))}, 4);
}

static void put_bits(const fl_buf *bools, fl_buf *out)
{
    for (size_t i = 0; i < bools->len; i++) {
        if (i % 8 == 0)
            fl_buf_char(out, 0);
        out->data[out->len - 1] = (char)(out->data[out->len - 1] | bools->data[i] << i % 8);
    }
}

/* A byte that gives their width in bits, then runs of equal numbers. */
static void put_dictionary_numbers(const column_writer *column, fl_buf *out)
{
    size_t count = column->dictionary.keys.count, width = count > 0x10000 ? 4
                                                          : count > 0x100 ? 2
                                                                          : 1;
    const char *numbers = column->values.data;
    fl_buf_char(out, (char)(8 * width));
    for (size_t at = 0, end; at < column->values.len; at = end) {
        for (end = at; end < column->values.len && memcmp(numbers + end, numbers + at, 4) == 0;)
            end += 4;
        fl_buf_varint(out, (end - at) / 4 << 1);
        fl_buf_add(out, numbers + at, width);
    }
}

/* Appends a page whose content is `writer->plain`. Returns its size if it were not compressed. */
static size_t put_page(parquet_writer *writer, int kind, size_t entries, int encoding, fl_buf *out)
{
    fl_str plain = fl_buf_view(&writer->plain);
    size_t stored = snappy_max_compressed_length(plain.len), start = out->len;
    char *packed = fl_buf_reserve(&writer->packed, stored);
    snappy_compress(plain.ptr, plain.len, packed, &stored);

    pq_builder to = {.out = out};
    pq_put_int(&to, PQ_PAGE_KIND, PQ_I32, kind);
    pq_put_int(&to, PQ_PAGE_SIZE, PQ_I32, (int64_t)plain.len);
    pq_put_int(&to, PQ_PAGE_STORED, PQ_I32, (int64_t)stored);
    pq_put_int(&to, PQ_PAGE_CRC, PQ_I32, (int32_t)crc32_z(0, (const Bytef *)packed, stored));
    pq_begin(&to, kind == PQ_DATA_PAGE ? PQ_PAGE_DATA : PQ_PAGE_DICTIONARY);
    pq_put_int(&to, PQ_V1_VALUES, PQ_I32, (int64_t)entries);
    pq_put_int(&to, PQ_V1_ENCODING, PQ_I32, encoding);
    if (kind == PQ_DATA_PAGE) {
        pq_put_int(&to, PQ_V1_DEFINITION, PQ_I32, PQ_RLE);
        pq_put_int(&to, PQ_V1_REPETITION, PQ_I32, PQ_RLE);
    }
    pq_end(&to);
    pq_end(&to);
    size_t header = out->len - start;
    fl_buf_add(out, packed, stored);
    return header + plain.len;
}

static void close_page(parquet_writer *writer, size_t index)
{
    column_writer *column = &writer->columns[index];
    const pq_leaf *leaf = &writer->layout.leaves.items[index];
    fl_buf *plain = &writer->plain;
    if (column->definitions.len == 0)
        return;
    plain->len = 0;
    if (leaf->repetition)
        put_levels(&column->repetitions, plain);
    put_levels(&column->definitions, plain);
    if (leaf->physical == PQ_BOOLEAN)
        put_bits(&column->values, plain);
    else if (has_dictionary(leaf))
        put_dictionary_numbers(column, plain);
    else
        fl_buf_str(plain, fl_buf_view(&column->values));
    size_t start = column->pages.len;
    column->size += put_page(writer, PQ_DATA_PAGE, column->definitions.len,
                             has_dictionary(leaf) ? PQ_RLE_DICTIONARY : PQ_PLAIN, &column->pages);
    FL_PUSH(column->places, (page_place){start, column->pages.len - start, column->first_row});
    column->entries += column->definitions.len;
    column->first_row = writer->rows;
    column->repetitions.len = column->definitions.len = column->values.len = 0;
}

static void close_dictionary(parquet_writer *writer, const pq_leaf *leaf, column_writer *column)
{
    size_t count = column->dictionary.keys.count;
    writer->plain.len = column->dictionary_page.len = 0;
    for (size_t i = 0; i < count; i++) {
        fl_buf_little(&writer->plain, column->dictionary.keys.items[i].len, 4);
        fl_buf_str(&writer->plain, column->dictionary.keys.items[i]);
    }
    column->size += put_page(writer, PQ_DICTIONARY_PAGE, count, PQ_PLAIN, &column->dictionary_page);
    int bits = leaf->type->index_bits < 0 ? -leaf->type->index_bits - 1 : leaf->type->index_bits;
    writer->has_long_dictionary |= bits < 31 && count >> bits > 0;
    start_dictionary(leaf, column);
}

static void put_index(const column_writer *column, uint64_t offset, fl_buf *out)
{
    pq_builder to = {.out = out};
    pq_put_list(&to, 1, PQ_STRUCT, column->places.count);
    for (size_t i = 0; i < column->places.count; i++) {
        pq_begin(&to, 0);
        pq_put_int(&to, PQ_PLACE_OFFSET, PQ_I64,
                   (int64_t)(offset + column->places.items[i].offset));
        pq_put_int(&to, PQ_PLACE_SIZE, PQ_I32, (int64_t)column->places.items[i].size);
        pq_put_int(&to, PQ_PLACE_ROW, PQ_I64, (int64_t)column->places.items[i].first_row);
        pq_end(&to);
    }
    pq_end(&to);
}

static void record_chunk(parquet_writer *writer, const pq_leaf *leaf, const column_writer *column)
{
    uint64_t start = fl_output_position(writer->output),
             offset = start + column->dictionary_page.len, index_offset = writer->indexes.len;
    fl_buf bytes = {0};
    pq_builder to = {.out = &bytes};
    pq_put_int(&to, PQ_CHUNK_OFFSET, PQ_I64, 0);
    pq_begin(&to, PQ_CHUNK_COLUMN);
    pq_put_int(&to, PQ_COLUMN_TYPE, PQ_I32, leaf->physical);
    pq_put_list(&to, PQ_COLUMN_ENCODINGS, PQ_I32, has_dictionary(leaf) ? 3 : 2);
    pq_put_int(&to, 0, PQ_I32, PQ_PLAIN);
    pq_put_int(&to, 0, PQ_I32, PQ_RLE);
    if (has_dictionary(leaf))
        pq_put_int(&to, 0, PQ_I32, PQ_RLE_DICTIONARY);
    pq_put_list(&to, PQ_COLUMN_PATH, PQ_BINARY, leaf->depth);
    fl_buf_str(&bytes, leaf->path);
    pq_put_int(&to, PQ_COLUMN_CODEC, PQ_I32, PQ_SNAPPY);
    pq_put_int(&to, PQ_COLUMN_VALUES, PQ_I64, (int64_t)column->entries);
    pq_put_int(&to, PQ_COLUMN_SIZE, PQ_I64, (int64_t)column->size);
    pq_put_int(&to, PQ_COLUMN_STORED, PQ_I64, (int64_t)(offset - start + column->pages.len));
    pq_put_int(&to, PQ_COLUMN_DATA, PQ_I64, (int64_t)offset);
    if (has_dictionary(leaf))
        pq_put_int(&to, PQ_COLUMN_DICTIONARY, PQ_I64, (int64_t)start);
    pq_end(&to);
    put_index(column, offset, &writer->indexes);
    FL_PUSH(writer->chunks, (written_chunk){fl_arena_take(&writer->layout.arena, &bytes),
                                            index_offset, writer->indexes.len - index_offset});
}

static bool close_group(parquet_writer *writer, fl_error *err)
{
    uint64_t size = 0;
    for (size_t i = 0; i < writer->layout.leaves.count; i++) {
        column_writer *column = &writer->columns[i];
        const pq_leaf *leaf = &writer->layout.leaves.items[i];
        close_page(writer, i);
        if (has_dictionary(leaf))
            close_dictionary(writer, leaf, column);
        record_chunk(writer, leaf, column);
        if (!fl_output_write(writer->output, fl_buf_view(&column->dictionary_page), err) ||
            !fl_output_write(writer->output, fl_buf_view(&column->pages), err))
            return false;
        size += column->size;
        column->pages.len = column->places.count = column->entries = column->size =
            column->first_row = 0;
    }
    FL_PUSH(writer->groups, (pq_group){.rows = writer->rows, .size = size});
    writer->rows = writer->size = 0;
    return true;
}

static bool append(void *self, fl_str encoded, fl_error *err)
{
    parquet_writer *writer = self;
    for (uint64_t number; fl_str_take_varint(&encoded, &number);) {
        if (number == PQ_ROW_END) {
            writer->rows++;
            for (size_t i = 0; i < writer->layout.leaves.count; i++)
                if (writer->columns[i].values.len + writer->columns[i].definitions.len >=
                    PAGE_BYTES)
                    close_page(writer, i);
            if (writer->size >= GROUP_BYTES && !close_group(writer, err))
                return false;
            continue;
        }
        column_writer *column = &writer->columns[number - 1];
        const pq_leaf *leaf = &writer->layout.leaves.items[number - 1];
        size_t len = (unsigned char)encoded.ptr[1] < leaf->definition ? 0
                     : leaf->width                                    ? leaf->width
                                   : 4 + fl_little_endian(encoded.ptr + 2, 4);
        if (leaf->repetition)
            fl_buf_char(&column->repetitions, encoded.ptr[0]);
        fl_buf_char(&column->definitions, encoded.ptr[1]);
        if (len > 0 && has_dictionary(leaf))
            fl_buf_little(&column->values,
                          fl_intern_add(&column->dictionary, (fl_str){encoded.ptr + 6, len - 4}),
                          4);
        else
            fl_buf_add(&column->values, encoded.ptr + 2, len);
        writer->size += 1 + len;
        encoded = fl_str_from(encoded, 2 + len);
    }
    return true;
}

static void put_groups(const parquet_writer *writer, uint64_t indexes_at, pq_builder *to)
{
    const written_chunk *chunk = writer->chunks.items;
    pq_put_list(to, PQ_FILE_GROUPS, PQ_STRUCT, writer->groups.count);
    for (size_t i = 0; i < writer->groups.count; i++) {
        pq_begin(to, 0);
        pq_put_list(to, PQ_GROUP_COLUMNS, PQ_STRUCT, writer->layout.leaves.count);
        for (size_t k = 0; k < writer->layout.leaves.count; k++, chunk++) {
            pq_builder rest = {to->out, .last_ids = {PQ_CHUNK_COLUMN}};
            fl_buf_str(to->out, chunk->start);
            pq_put_int(&rest, PQ_CHUNK_INDEX, PQ_I64, (int64_t)(indexes_at + chunk->index_offset));
            pq_put_int(&rest, PQ_CHUNK_INDEX_SIZE, PQ_I32, (int64_t)chunk->index_size);
            pq_end(&rest);
        }
        pq_put_int(to, PQ_GROUP_SIZE, PQ_I64, (int64_t)writer->groups.items[i].size);
        pq_put_int(to, PQ_GROUP_ROWS, PQ_I64, (int64_t)writer->groups.items[i].rows);
        pq_end(to);
    }
}

static const fl_type *with_wide_indexes(const fl_type *type, fl_arena *arena)
{
    fl_type *wide = fl_type_with_parts(type, with_wide_indexes, arena);
    wide->index_bits = type->index_bits ? -32 : 0;
    return wide;
}

static void put_metadata(const fl_schema *schema, pq_builder *to)
{
    static const char *const keys[] = {AR_FEATURES_KEY, PQ_ARROW_SCHEMA_KEY};
    fl_buf values[2] = {{0}};
    fl_features_write(schema, &values[0]);
    pq_arrow_schema_write(schema, &values[1]);
    size_t count = values[1].len ? 2 : 1;
    pq_put_list(to, PQ_FILE_METADATA, PQ_STRUCT, count);
    for (size_t i = 0; i < count; i++) {
        pq_begin(to, 0);
        pq_put_text(to, 1, fl_cstr(keys[i]));
        pq_put_text(to, 2, fl_buf_view(&values[i]));
        pq_end(to);
        fl_buf_free(&values[i]);
    }
}

static bool finish(void *self, fl_error *err)
{
    parquet_writer *writer = self;
    if (writer->rows > 0 && !close_group(writer, err))
        return false;
    uint64_t rows = 0;
    for (size_t i = 0; i < writer->groups.count; i++)
        rows += writer->groups.items[i].rows;
    fl_buf *tail = &writer->indexes;
    size_t start = tail->len;
    pq_builder to = {.out = tail};
    pq_put_int(&to, PQ_FILE_VERSION, PQ_I32, 1);
    pq_put_list(&to, PQ_FILE_SCHEMA, PQ_STRUCT, writer->layout.element_count);
    fl_buf_str(tail, writer->layout.elements);
    pq_put_int(&to, PQ_FILE_ROWS, PQ_I64, (int64_t)rows);
    put_groups(writer, fl_output_position(writer->output), &to);
    put_metadata(writer->has_long_dictionary
                     ? with_wide_indexes(writer->schema, &writer->layout.arena)
                     : writer->schema,
                 &to);
    /* No version, so that a recipe gives the same bytes in every release. */
    pq_put_text(&to, PQ_FILE_WRITER, FL_STR("fieldlens"));
    pq_end(&to);
    fl_buf_little(tail, tail->len - start, 4);
    fl_buf_text(tail, PQ_MAGIC);
    return fl_output_write(writer->output, fl_buf_view(tail), err);
}

static void close_writer(void *self)
{
    parquet_writer *writer = self;
    for (column_writer *column = writer->columns;
         column < writer->columns + writer->layout.leaves.count; column++) {
        fl_buf_free(&column->repetitions);
        fl_buf_free(&column->definitions);
        fl_buf_free(&column->values);
        fl_buf_free(&column->pages);
        fl_buf_free(&column->dictionary_page);
        fl_intern_free(&column->dictionary);
        free(column->places.items);
    }
    free(writer->columns);
    free(writer->groups.items);
    free(writer->chunks.items);
    fl_buf_free(&writer->indexes);
    fl_buf_free(&writer->plain);
    fl_buf_free(&writer->packed);
    fl_arena_free(&writer->layout.arena);
    free(writer);
}

const fl_writer_type fl_parquet_writer = {
    .name = "parquet",
    .needs_schema = true,
    .is_binary = true,
    .store = store,
    .check_schema = fl_columnar_check_schema,
    .conclude = fl_columnar_conclude,
    .declare = fl_columnar_declare,
    .open_row_writer = fl_plain_row_writer,
    .write_row = write_row,
    .close_row_writer = fl_plain_close,
    .open = open_writer,
    .append = append,
    .finish = finish,
    .close = close_writer,
};
