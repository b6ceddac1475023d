/* Writes Parquet: plain values in version 1 pages, compressed by snappy, with checksums, an offset
 * index and Hugging Face's features. Only Arrow's dictionary types get a dictionary page. */
#include <stdlib.h>

#include "base/buf.h"
#include "formats/arrow/numbers.h"
#include "formats/columnar/bytes.h"
#include "formats/columnar/file_types.h"
#include "formats/features.h"
#include "formats/parquet/arrow_schema.h"
#include "formats/parquet/metadata.h"
#include "formats/parquet/pager.h"
#include "formats/writer.h"
#include "formats/writing.h"
#include "io/output.h"
#include "value/schema.h"

typedef struct {
    uint64_t offset, size, first_row;
} page_place;

/* A leaf's compressed pages in the open row group. */
typedef struct {
    fl_buf pages, dictionary_page;
    FL_VEC(page_place) places;
    uint64_t entries, size;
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
    pq_pager pager; /* only `cut` uses this, and only `append` the rest, so they may overlap */
    column_writer *columns;
    FL_VEC(pq_group) groups;
    FL_VEC(written_chunk) chunks;
    fl_buf indexes;
} parquet_writer;

/* One thread's rows, and then the pages that they complete. */
typedef struct {
    pq_rows rows;
    pq_cut_pages cut;
    atomic_uint *notes;
} parquet_chunk;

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

static void *open_writer(fl_output *output, const fl_write_options *options, fl_error *err)
{
    if (!fl_output_write(output, FL_STR(PQ_MAGIC), err))
        return NULL;
    parquet_writer *writer = FL_NEW(parquet_writer);
    *writer = (parquet_writer){.output = output, .schema = options->schema};
    pq_layout_make(options->schema, &writer->layout);
    writer->columns = fl_calloc(writer->layout.leaves.count, sizeof *writer->columns);
    writer->pager = pq_pager_new(&writer->layout);
    return writer;
}

static void *open_chunk(void *writer, const fl_write_options *options)
{
    parquet_chunk *chunk = FL_NEW(parquet_chunk);
    chunk->rows = pq_rows_new(options->schema, &((const parquet_writer *)writer)->layout);
    chunk->notes = options->notes;
    return chunk;
}

static void close_chunk(void *self)
{
    parquet_chunk *chunk = self;
    pq_rows_free(&chunk->rows);
    pq_cut_pages_free(&chunk->cut);
    free(chunk);
}

static bool add_row(void *self, const fl_value *row, fl_error *err)
{
    parquet_chunk *chunk = self;
    return chunk->rows.schema->field_count > 0
               ? pq_shred(&chunk->rows, row, chunk->notes, err)
               : fl_fail(err, FL_BAD_INPUT, "Parquet cannot hold rows that have no fields");
}

static void cut_pages(void *writer, void *self)
{
    parquet_chunk *chunk = self;
    pq_pager_add(&((parquet_writer *)writer)->pager, &chunk->rows, &chunk->cut);
}

static void compress_pages(void *self)
{
    parquet_chunk *chunk = self;
    pq_rows_clear(&chunk->rows);
    pq_compress_pages(chunk->rows.layout, &chunk->cut);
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
    pq_put_list(&to, PQ_COLUMN_ENCODINGS, PQ_I32, pq_has_dictionary(leaf) ? 3 : 2);
    pq_put_int(&to, 0, PQ_I32, PQ_PLAIN);
    pq_put_int(&to, 0, PQ_I32, PQ_RLE);
    if (pq_has_dictionary(leaf))
        pq_put_int(&to, 0, PQ_I32, PQ_RLE_DICTIONARY);
    pq_put_list(&to, PQ_COLUMN_PATH, PQ_BINARY, leaf->depth);
    fl_buf_str(&bytes, leaf->path);
    pq_put_int(&to, PQ_COLUMN_CODEC, PQ_I32, PQ_SNAPPY);
    pq_put_int(&to, PQ_COLUMN_VALUES, PQ_I64, (int64_t)column->entries);
    pq_put_int(&to, PQ_COLUMN_SIZE, PQ_I64, (int64_t)column->size);
    pq_put_int(&to, PQ_COLUMN_STORED, PQ_I64, (int64_t)(offset - start + column->pages.len));
    pq_put_int(&to, PQ_COLUMN_DATA, PQ_I64, (int64_t)offset);
    if (pq_has_dictionary(leaf))
        pq_put_int(&to, PQ_COLUMN_DICTIONARY, PQ_I64, (int64_t)start);
    pq_end(&to);
    put_index(column, offset, &writer->indexes);
    FL_PUSH(writer->chunks, (written_chunk){fl_arena_take(&writer->layout.arena, &bytes),
                                            index_offset, writer->indexes.len - index_offset});
}

static bool write_group(parquet_writer *writer, uint64_t rows, fl_error *err)
{
    uint64_t size = 0;
    for (size_t i = 0; i < writer->layout.leaves.count; i++) {
        column_writer *column = &writer->columns[i];
        const pq_leaf *leaf = &writer->layout.leaves.items[i];
        record_chunk(writer, leaf, column);
        if (!fl_output_write(writer->output, fl_buf_view(&column->dictionary_page), err) ||
            !fl_output_write(writer->output, fl_buf_view(&column->pages), err))
            return false;
        size += column->size;
        column->pages.len = column->places.count = column->entries = column->size = 0;
        column->dictionary_page.len = 0;
    }
    FL_PUSH(writer->groups, (pq_group){.rows = rows, .size = size});
    return true;
}

/* Empties `cut`. */
static bool add_pages(parquet_writer *writer, pq_cut_pages *cut, fl_error *err)
{
    const char *stored = cut->stored.data;
    for (size_t i = 0; i < cut->pages.count; i++) {
        const pq_cut_page *page = &cut->pages.items[i];
        if (page->group_rows) {
            if (!write_group(writer, page->group_rows, err))
                return false;
            continue;
        }
        column_writer *column = &writer->columns[page->leaf];
        if (!page->is_dictionary) {
            FL_PUSH(column->places,
                    (page_place){column->pages.len, page->stored_size, page->first_row});
            column->entries += page->count;
        }
        fl_buf_add(page->is_dictionary ? &column->dictionary_page : &column->pages, stored,
                   page->stored_size);
        stored += page->stored_size;
        column->size += page->plain_size;
    }
    cut->pages.count = cut->stored.len = 0;
    return true;
}

static bool append(void *writer, void *chunk, fl_error *err)
{
    return add_pages(writer, &((parquet_chunk *)chunk)->cut, err);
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
    pq_cut_pages last = {0};
    pq_pager_end_group(&writer->pager, &last);
    pq_compress_pages(&writer->layout, &last);
    bool ok = add_pages(writer, &last, err);
    pq_cut_pages_free(&last);
    if (!ok)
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
    put_metadata(writer->pager.has_long_dictionary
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
        fl_buf_free(&column->pages);
        fl_buf_free(&column->dictionary_page);
        free(column->places.items);
    }
    free(writer->columns);
    free(writer->groups.items);
    free(writer->chunks.items);
    fl_buf_free(&writer->indexes);
    pq_pager_free(&writer->pager);
    fl_arena_free(&writer->layout.arena);
    free(writer);
}

static const fl_chunk_ops chunk_ops = {open_chunk,     add_row, cut_pages,
                                       compress_pages, append,  close_chunk};

const fl_writer_type fl_parquet_writer = {
    .name = "parquet",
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
