/* Reads Megatron's token files by their index. A row is a document, with all its sequences. */
#include <pthread.h>
#include <stdlib.h>

#include "formats/columnar/bytes.h"
#include "formats/tensors/token_files.h"

enum { CHUNK_BYTES = 256 << 10, CHUNK_ROWS = 4096, LONGEST_ROW = 64 << 20 /* ids */ };

typedef struct {
    fl_input *ids, *index;
    pthread_mutex_t lock; /* of `index`, which rests between reads as a corpus has many files */
    size_t width;
    bool is_signed;
    uint64_t size, sequences, documents;
} megatron_reader;

typedef enum { LENGTHS, STARTS, BOUNDS } table;

static bool damaged(const megatron_reader *reader, const char *how, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT, "its index, %s, %s; --format bin reads the ids without it",
                   fl_input_path(reader->index), how);
}

static bool read_table(megatron_reader *reader, table which, uint64_t first, uint64_t count,
                       fl_buf *out, fl_error *err)
{
    size_t width = which == LENGTHS ? 4 : 8, before = which == LENGTHS  ? 0
                                                      : which == STARTS ? 4
                                                                        : 12;
    pthread_mutex_lock(&reader->lock);
    bool ok =
        fl_read_exactly(reader->index, FL_INDEX_HEADER + before * reader->sequences + first * width,
                        count * width, out, err);
    fl_input_rest(reader->index);
    pthread_mutex_unlock(&reader->lock);
    return ok || fl_context(err, "%s", fl_input_path(reader->index));
}

static uint64_t entry(const fl_buf *entries, uint64_t index, size_t width)
{
    return fl_little_endian(entries->data + index * width, width);
}

static bool read_header(megatron_reader *reader, fl_buf *bytes, fl_error *err)
{
    /* By Megatron's code for the type; 6 and 7 are floats. */
    static const uint8_t widths[] = {0, 1, 1, 2, 4, 8, 0, 0, 2};
    uint64_t size;
    if (!fl_input_size(reader->ids, &reader->size, err) ||
        !fl_input_size(reader->index, &size, err) ||
        !fl_read_exactly(reader->index, 0, FL_MIN(size, FL_INDEX_HEADER), bytes, err))
        return false;
    if (size < FL_INDEX_HEADER || !fl_str_starts(fl_buf_view(bytes), FL_STR(FL_INDEX_MAGIC)) ||
        fl_little_endian(bytes->data + 9, 8) != FL_INDEX_VERSION)
        return damaged(reader, "is not one of Megatron's", err);
    uint8_t type = (uint8_t)bytes->data[17];
    if (type >= FL_COUNT(widths) || !(reader->width = widths[type]))
        return damaged(reader, "is not of whole numbers", err);
    reader->is_signed = type != 1 && type != FL_INDEX_UINT16;
    reader->sequences = fl_little_endian(bytes->data + 18, 8);
    uint64_t bounds = fl_little_endian(bytes->data + 26, 8), room = size - FL_INDEX_HEADER;
    reader->documents = bounds - FL_MIN(bounds, 1);
    return (reader->sequences <= room / 12 && bounds <= (room - 12 * reader->sequences) / 8) ||
           damaged(reader, "is cut short", err);
}

/* An index that was left by another file would give other documents. */
static bool check_cover(megatron_reader *reader, fl_buf *bytes, fl_error *err)
{
    if (reader->sequences == 0)
        return reader->size == 0 || damaged(reader, "is of a file of another size", err);
    if (!read_table(reader, STARTS, reader->sequences - 1, 1, bytes, err))
        return false;
    uint64_t start = entry(bytes, 0, 8);
    if (!read_table(reader, LENGTHS, reader->sequences - 1, 1, bytes, err))
        return false;
    if (start + entry(bytes, 0, 4) * reader->width != reader->size)
        return damaged(reader, "is of a file of another size", err);
    if (reader->documents > 0 && !read_table(reader, BOUNDS, reader->documents, 1, bytes, err))
        return false;
    return (reader->documents > 0 && entry(bytes, 0, 8) == reader->sequences) ||
           damaged(reader, "has sequences in no document", err);
}

static void close_reader(void *reader)
{
    fl_input_close(((megatron_reader *)reader)->index);
    free(reader);
}

static void *open_megatron(fl_input *input, const fl_read_options *options, fl_error *err)
{
    (void)options;
    megatron_reader *reader = FL_NEW(megatron_reader);
    char *path = fl_index_path(fl_input_path(input));
    *reader =
        (megatron_reader){input, fl_input_open(path, NULL, err), .lock = PTHREAD_MUTEX_INITIALIZER};
    fl_buf bytes = {0};
    bool ok = reader->index && read_header(reader, &bytes, err) && check_cover(reader, &bytes, err);
    fl_buf_free(&bytes);
    free(path);
    if (ok)
        return reader;
    close_reader(reader);
    return NULL;
}

static const fl_schema *schema_of(void *reader)
{
    (void)reader;
    return &fl_ids_schema;
}

static bool next_chunk(void *self, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err)
{
    (void)err;
    const megatron_reader *reader = self;
    uint64_t first = previous ? previous->first_row + previous->rows : 0;
    if (!(*found = first < reader->documents))
        return true;
    uint64_t usual = FL_MIN(CHUNK_BYTES / (reader->size / reader->documents + 1) + 1, CHUNK_ROWS);
    uint32_t rows = (uint32_t)FL_MIN(usual, reader->documents - first);
    *next = (fl_chunk){first, .size = rows, .rows = rows,
                       .fraction = (float)(first + rows) / (float)reader->documents};
    return true;
}

typedef struct {
    megatron_reader *reader;
    uint64_t first_row; /* of the chunk whose entries these are */
    uint32_t rows;      /* 0 for none */
    fl_buf bounds, lengths, starts;
    fl_buf sequence, document;
} megatron_decoder;

static void *open_decoder(void *reader, const fl_projection *wanted)
{
    (void)wanted;
    megatron_decoder *decoder = FL_NEW(megatron_decoder);
    decoder->reader = reader;
    return decoder;
}

static bool load_chunk(megatron_decoder *decoder, const fl_chunk *chunk, fl_error *err)
{
    megatron_reader *reader = decoder->reader;
    decoder->rows = 0;
    if (!read_table(reader, BOUNDS, chunk->first_row, chunk->rows + (uint64_t)1, &decoder->bounds,
                    err))
        return false;
    uint64_t first = entry(&decoder->bounds, 0, 8), end = entry(&decoder->bounds, chunk->rows, 8);
    bool ascends = end <= reader->sequences && (chunk->first_row > 0 || first == 0);
    for (uint32_t i = 0; i < chunk->rows; i++)
        ascends = ascends && entry(&decoder->bounds, i, 8) <= entry(&decoder->bounds, i + 1, 8);
    if (!ascends)
        return damaged(reader, "has documents out of order", err);
    if (!read_table(reader, LENGTHS, first, end - first, &decoder->lengths, err) ||
        !read_table(reader, STARTS, first, end - first, &decoder->starts, err))
        return false;
    decoder->first_row = chunk->first_row;
    decoder->rows = chunk->rows;
    return true;
}

static bool decode(void *self, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    megatron_decoder *decoder = self;
    const megatron_reader *reader = decoder->reader;
    if ((decoder->first_row != chunk->first_row || decoder->rows != chunk->rows) &&
        !load_chunk(decoder, chunk, err))
        return false;
    uint64_t base = entry(&decoder->bounds, 0, 8),
             end = entry(&decoder->bounds, index + (uint64_t)1, 8) - base;
    decoder->document.len = 0;
    for (uint64_t i = entry(&decoder->bounds, index, 8) - base; i < end; i++) {
        uint64_t start = entry(&decoder->starts, i, 8),
                 size = entry(&decoder->lengths, i, 4) * reader->width;
        if (start > reader->size || size > reader->size - start)
            return damaged(reader, "points past the end of the ids", err);
        if ((decoder->document.len + size) / reader->width > LONGEST_ROW)
            return fl_fail(err, FL_BAD_INPUT,
                           "document %" PRIu64 " has over %d ids; --format bin reads it in parts",
                           chunk->first_row + index, LONGEST_ROW);
        if (!fl_read_exactly(reader->ids, start, size, &decoder->sequence, err))
            return false;
        fl_buf_str(&decoder->document, fl_buf_view(&decoder->sequence));
    }
    out->line = 0;
    out->value =
        fl_row_of_ids(fl_buf_view(&decoder->document), reader->width, reader->is_signed, arena);
    return true;
}

static void close_decoder(void *self)
{
    megatron_decoder *decoder = self;
    fl_buf *all[] = {&decoder->bounds, &decoder->lengths, &decoder->starts, &decoder->sequence,
                     &decoder->document};
    for (size_t i = 0; i < FL_COUNT(all); i++)
        fl_buf_free(all[i]);
    free(decoder);
}

const fl_reader_type fl_megatron_reader = {
    .name = "megatron",
    .extensions = "",

    .open = open_megatron,
    .schema = schema_of,
    .next_chunk = next_chunk,
    .close = close_reader,
    .open_decoder = open_decoder,
    .decode = decode,
    .close_decoder = close_decoder,
};
