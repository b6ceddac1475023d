/* Reads token ids that lie end to end. A row runs through the next end token. */
#include <stdlib.h>

#include "base/number.h"
#include "formats/tensors/token_files.h"

/* In ids. */
enum { CHUNK = 64 << 10, LONGEST_ROW = 4 << 20, UNENDED_ROW = 4096 };

typedef struct {
    fl_input *input;
    size_t width;
    uint64_t end_id; /* UINT64_MAX if rows are cut by their length alone */
    size_t longest;  /* row, in bytes */
    bool lacks_ends;
} bin_reader;

/* The bytes up to and with the first end token; 0 if there is none. */
static size_t through_end(const bin_reader *reader, fl_str bytes)
{
    uint32_t end = htole32((uint32_t)reader->end_id);
    for (size_t at = 0; reader->end_id != UINT64_MAX && at < bytes.len; at += reader->width)
        if (reader->width == 2 ? memcmp(bytes.ptr + at, &end, 2) == 0
                               : memcmp(bytes.ptr + at, &end, 4) == 0)
            return at + reader->width;
    return 0;
}

/* The size of the first row; 0 if it may go on. */
static size_t row_size(const bin_reader *reader, fl_str bytes, bool is_last)
{
    bytes.len = FL_MIN(bytes.len, reader->longest);
    size_t size = through_end(reader, bytes);
    return size > 0 ? size : is_last || bytes.len == reader->longest ? bytes.len : 0;
}

/* Reads twice as much each time, until it has a whole row or the file ends. */
static bool read_rows(const bin_reader *reader, uint64_t offset, fl_buf *out, bool *is_last,
                      fl_error *err)
{
    for (size_t wanted = CHUNK * reader->width;; wanted *= 2) {
        out->len = 0;
        if (!fl_input_read(reader->input, offset, fl_buf_reserve(out, wanted), wanted, &out->len,
                           err))
            return false;
        if (out->len % reader->width != 0)
            return fl_fail(err, FL_BAD_INPUT,
                           "it ends inside an id of %zu bits; it is cut short, or was made with "
                           "another tokenizer",
                           8 * reader->width);
        if ((*is_last = out->len < wanted) || row_size(reader, fl_buf_view(out), false) > 0)
            return true;
    }
}

static bool take_options(bin_reader *reader, const fl_read_options *options, fl_error *err)
{
    fl_str type = fl_cell_type_of(&options->cells, FL_STR(FL_IDS_FIELD));
    if (type.len == 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "a token file without an index is read with its tokenizer; add --tokenizer, "
                       "or press T on the screens");
    if (!fl_str_is(type, "uint16") && !fl_str_is(type, "uint32"))
        return fl_fail(err, FL_BAD_USAGE, "--type: a token file's ids are uint16 or uint32");
    reader->width = fl_str_is(type, "uint16") ? 2 : 4;
    return !options->delimiter ||
           (fl_parse_uint(fl_cstr(options->delimiter), &reader->end_id) &&
            reader->end_id >> 8 * reader->width == 0) ||
           fl_fail(err, FL_BAD_USAGE,
                   "--delimiter: for a token file it is the id that ends a row, of %zu bits",
                   8 * reader->width);
}

static void *open_bin(fl_input *input, const fl_read_options *options, fl_error *err)
{
    bin_reader reader = {input, .end_id = UINT64_MAX};
    fl_buf start = {0};
    bool is_last, ok = take_options(&reader, options, err);
    reader.longest = (reader.end_id == UINT64_MAX ? UNENDED_ROW : LONGEST_ROW) * reader.width;
    ok = ok && read_rows(&reader, 0, &start, &is_last, err);
    reader.lacks_ends = ok && start.len > 0 && through_end(&reader, fl_buf_view(&start)) == 0;
    fl_buf_free(&start);
    if (!ok)
        return NULL;
    if (reader.lacks_ends)
        reader.longest = UNENDED_ROW * reader.width;
    bin_reader *made = FL_NEW(bin_reader);
    *made = reader;
    return made;
}

static const fl_schema *schema_of(void *reader)
{
    (void)reader;
    return &fl_ids_schema;
}

static void explain(void *self, fl_job *job)
{
    const bin_reader *reader = self;
    if (reader->lacks_ends)
        fl_job_warn(job,
                    "%s: no end token parts its documents, so a row is %d ids; if another id does, "
                    "give it with --delimiter",
                    fl_input_path(reader->input), UNENDED_ROW);
}

static bool next_chunk(void *self, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err)
{
    const bin_reader *reader = self;
    fl_buf bytes = {0};
    bool is_last;
    *next = previous ? (fl_chunk){.first_row = previous->first_row + previous->rows,
                                  .offset = previous->offset + previous->size}
                     : (fl_chunk){0};
    bool ok = read_rows(reader, next->offset, &bytes, &is_last, err);
    for (size_t size;
         ok && (size = row_size(reader, fl_str_from(fl_buf_view(&bytes), next->size), is_last));
         next->rows++)
        next->size += (uint32_t)size;
    *found = next->rows > 0;
    fl_buf_free(&bytes);
    return ok;
}

typedef struct {
    const bin_reader *reader;
    fl_buf bytes; /* of the chunk at `offset`; empty for none */
    uint64_t offset;
    uint32_t index; /* of the row at byte `at` */
    size_t at;
} bin_decoder;

static void *open_decoder(void *reader, const fl_projection *wanted)
{
    (void)wanted;
    bin_decoder *decoder = FL_NEW(bin_decoder);
    decoder->reader = reader;
    return decoder;
}

static bool decode(void *self, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    bin_decoder *decoder = self;
    const bin_reader *reader = decoder->reader;
    size_t whole = chunk->size - chunk->size % reader->width;
    bool is_new = decoder->offset != chunk->offset || decoder->bytes.len != whole;
    if (is_new || index < decoder->index)
        decoder->at = decoder->index = 0;
    decoder->offset = chunk->offset;
    if (is_new && !fl_read_exactly(reader->input, chunk->offset, whole, &decoder->bytes, err))
        return false;
    fl_str row = {0};
    for (; decoder->index <= index; decoder->index++, decoder->at += row.len) {
        row = fl_str_from(fl_buf_view(&decoder->bytes), decoder->at);
        row.len = row_size(reader, row, true);
    }
    out->line = 0;
    out->value = fl_row_of_ids(row, reader->width, false, arena);
    return true;
}

static void close_decoder(void *decoder)
{
    fl_buf_free(&((bin_decoder *)decoder)->bytes);
    free(decoder);
}

const fl_reader_type fl_bin_reader = {
    .name = "bin",
    .extensions = "",

    .open = open_bin,
    .schema = schema_of,
    .next_chunk = next_chunk,
    .explain = explain,
    .close = free,
    .open_decoder = open_decoder,
    .decode = decode,
    .close_decoder = close_decoder,
};
