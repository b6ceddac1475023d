/* Reads Arrow IPC. A stream is walked message by message; a file's footer lists its messages. */
#include <stdlib.h>

#include "base/buf.h"
#include "formats/arrow/arrays.h"
#include "formats/arrow/flatbuffer.h"
#include "formats/arrow/numbers.h"
#include "formats/arrow/schema.h"
#include "formats/columnar/file_types.h"
#include "formats/features.h"
#include "formats/reader.h"
#include "io/input.h"

#define CHUNK_BYTES ((uint64_t)2 << 20)
#define CHUNK_ROWS 32768
#define MAGIC "ARROW1"

typedef struct {
    fl_buf bytes;
    bool damaged;
    int64_t kind;
    ar_table header;
    uint64_t body, body_size;
} message;

typedef struct {
    fl_input *input;
    uint64_t size;
    ar_schema schema;
    bool has_footer;
    FL_VEC(uint64_t) batches; /* that the footer lists */
    uint64_t next;            /* a place in those, or the offset of a stream's next message */
    uint64_t batch_rows, batch_size;
    pthread_mutex_t lock;
    FL_VEC(uint64_t) dictionaries; /* offsets; under the lock */
} arrow_reader;

typedef struct {
    arrow_reader *reader;
    FL_VEC(size_t) fields; /* that are wanted */
    bool has_json;
    uint64_t offset; /* of the batch; 0 for none */
    ar_batch batch;
    FL_VEC(ar_dictionary) dictionaries;
    size_t applied; /* how many of the reader's dictionary messages */
} arrow_decoder;

/* Free its bytes after a failure too. */
static bool read_message(const arrow_reader *reader, uint64_t offset, message *out, fl_error *err)
{
    uint64_t len = UINT32_MAX;
    out->kind = AR_END;
    if (offset == reader->size)
        return true;
    /* Old writers put no marker before the length. */
    for (int words = 0; len == UINT32_MAX && words < 2; words++, offset += 4) {
        if (!fl_read_range(reader->input, offset, 4, &out->bytes, err))
            return false;
        len = fl_little_endian(out->bytes.data, 4);
    }
    if (len == 0)
        return true;
    if (!fl_read_range(reader->input, offset, len, &out->bytes, err))
        return false;
    ar_table root = ar_root(fl_buf_view(&out->bytes), &out->damaged);
    out->kind = ar_int(root, AR_MESSAGE_KIND, 1, AR_END);
    out->header = ar_child(root, AR_MESSAGE_HEADER);
    out->body = offset + len;
    out->body_size = (uint64_t)ar_int(root, AR_MESSAGE_BODY_SIZE, 8, 0);
    if (out->damaged || out->kind <= AR_END || out->kind > AR_RECORD_BATCH)
        return fl_fail_damaged(err, "an Arrow message cannot be read");
    return out->body_size <= reader->size - out->body ||
           fl_fail_damaged(err, "it ends inside a batch");
}

static bool read_footer(arrow_reader *reader, message *m, fl_error *err)
{
    if (!fl_read_range(reader->input, reader->size - 10, 10, &m->bytes, err))
        return false;
    if (!fl_str_ends(fl_buf_view(&m->bytes), FL_STR(MAGIC)))
        return fl_fail_damaged(err, "it does not end as an Arrow file does");
    uint64_t len = fl_little_endian(m->bytes.data, 4);
    if (!fl_read_range(reader->input, reader->size - 10 - len, len, &m->bytes, err))
        return false;
    ar_table footer = ar_root(fl_buf_view(&m->bytes), &m->damaged),
             dictionaries = ar_vector(footer, AR_FOOTER_DICTIONARIES, 24),
             batches = ar_vector(footer, AR_FOOTER_BATCHES, 24);
    for (size_t i = 0; i < dictionaries.count; i++)
        FL_PUSH(reader->dictionaries, ar_word(dictionaries, 3, i, 0));
    for (size_t i = 0; i < batches.count; i++)
        FL_PUSH(reader->batches, ar_word(batches, 3, i, 0));
    return ar_schema_read(ar_child(footer, AR_FOOTER_SCHEMA), &reader->schema, err);
}

static bool read_start(arrow_reader *reader, message *m, fl_error *err)
{
    if (!fl_input_size(reader->input, &reader->size, err) ||
        !fl_read_range(reader->input, 0, 8, &m->bytes, err))
        return false;
    if (fl_str_starts(fl_buf_view(&m->bytes), FL_STR("FEA1")))
        return fl_fail(err, FL_BAD_INPUT,
                       "version 1 of Feather is not supported; save the file as version 2");
    if ((reader->has_footer = fl_str_starts(fl_buf_view(&m->bytes), FL_STR(MAGIC))))
        return read_footer(reader, m, err);
    if (!read_message(reader, 0, m, err))
        return false;
    reader->next = m->body + m->body_size;
    return m->kind == AR_SCHEMA ? ar_schema_read(m->header, &reader->schema, err)
                                : fl_fail_damaged(err, "it does not start with an Arrow schema");
}

static void close_reader(void *self)
{
    arrow_reader *reader = self;
    fl_arena_free(&reader->schema.arena);
    free(reader->batches.items);
    free(reader->dictionaries.items);
    free(reader);
}

static void *open_reader(fl_input *input, const fl_read_options *options, fl_error *err)
{
    (void)options;
    arrow_reader *reader = FL_NEW(arrow_reader);
    *reader = (arrow_reader){input, .lock = PTHREAD_MUTEX_INITIALIZER};
    message m = {0};
    bool ok = read_start(reader, &m, err);
    fl_buf_free(&m.bytes);
    if (!ok)
        close_reader(reader);
    return ok ? reader : NULL;
}

static const fl_schema *schema_of(void *reader)
{
    return ((arrow_reader *)reader)->schema.schema;
}

static void explain(void *reader, fl_job *job)
{
    fl_features_explain(((arrow_reader *)reader)->schema.declared, job);
}

/* Leaves `batch_rows` at 0 if there is no batch with rows. */
static bool find_batch(arrow_reader *reader, message *m, uint64_t *offset, fl_error *err)
{
    for (reader->batch_rows = 0; reader->batch_rows == 0;) {
        if (reader->has_footer && reader->next == reader->batches.count)
            return true;
        *offset = reader->has_footer ? reader->batches.items[reader->next++] : reader->next;
        if (!read_message(reader, *offset, m, err))
            return false;
        if (m->kind == AR_SCHEMA || (reader->has_footer && m->kind != AR_RECORD_BATCH))
            return fl_fail_damaged(err, "a batch is missing");
        if (m->kind == AR_END)
            return true;
        reader->next = reader->has_footer ? reader->next : m->body + m->body_size;
        pthread_mutex_lock(&reader->lock);
        if (m->kind == AR_DICTIONARY_BATCH)
            FL_PUSH(reader->dictionaries, *offset);
        pthread_mutex_unlock(&reader->lock);
        reader->batch_rows =
            m->kind == AR_RECORD_BATCH ? (uint64_t)ar_int(m->header, AR_BATCH_ROWS, 8, 0) : 0;
        reader->batch_size = m->body_size;
    }
    return (reader->batch_rows <= UINT32_MAX && !m->damaged) ||
           fl_fail_damaged(err, "a batch has an impossible size");
}

/* A chunk's `offset` is its batch's, `first_mark` its first row there, and `marks` the count of
 * dictionary messages before it. */
static bool next_chunk(void *self, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err)
{
    arrow_reader *reader = self;
    *next = previous ? (fl_chunk){previous->first_row + previous->rows, .offset = previous->offset,
                                  .first_mark = previous->first_mark + previous->rows}
                     : (fl_chunk){0};
    message m = {0};
    bool ok = true;
    if (next->first_mark == reader->batch_rows) {
        next->first_mark = 0;
        ok = find_batch(reader, &m, &next->offset, err);
    }
    fl_buf_free(&m.bytes);
    if (!ok || !(*found = reader->batch_rows > 0))
        return ok;
    uint64_t rows =
        FL_MIN(reader->batch_rows * CHUNK_BYTES / FL_MAX(reader->batch_size, 1) + 1, CHUNK_ROWS);
    next->rows = (uint32_t)FL_MIN(rows, reader->batch_rows - next->first_mark);
    next->marks = (uint32_t)reader->dictionaries.count;
    next->fraction = (float)(((double)next->offset + (double)reader->batch_size *
                                                         (double)(next->first_mark + next->rows) /
                                                         (double)reader->batch_rows) /
                             (double)reader->size);
    return true;
}

static void *open_decoder(void *self, const fl_projection *wanted)
{
    arrow_reader *reader = self;
    arrow_decoder *decoder = FL_NEW(arrow_decoder);
    *decoder = (arrow_decoder){reader, .batch.input = reader->input,
                               .has_json = fl_type_holds(reader->schema.schema, FL_TYPE_MIXED)};
    for (size_t i = 0; i < reader->schema.root.child_count; i++)
        if (fl_projection_has(wanted, reader->schema.schema->fields[i].name))
            FL_PUSH(decoder->fields, i);
    return decoder;
}

/* All of them if `id` is NULL. */
static void drop_dictionaries(arrow_decoder *decoder, const int64_t *id)
{
    size_t kept = 0;
    for (size_t i = 0; i < decoder->dictionaries.count; i++) {
        if (id && decoder->dictionaries.items[i].id != *id)
            decoder->dictionaries.items[kept++] = decoder->dictionaries.items[i];
        else
            ar_batch_free(&decoder->dictionaries.items[i].batch);
    }
    decoder->dictionaries.count = kept;
}

static bool apply_dictionary(arrow_decoder *decoder, message *m, fl_error *err)
{
    arrow_reader *reader = decoder->reader;
    pthread_mutex_lock(&reader->lock);
    uint64_t offset = reader->dictionaries.items[decoder->applied];
    pthread_mutex_unlock(&reader->lock);
    if (!read_message(reader, offset, m, err))
        return false;
    ar_dictionary next = {m->kind == AR_DICTIONARY_BATCH ? ar_int(m->header, AR_DICTIONARY_ID, 8, 0)
                                                         : 0,
                          {reader->input, .is_dictionary = true}};
    for (size_t i = 0; m->kind == AR_DICTIONARY_BATCH && i < reader->schema.dictionaries.count;
         i++) {
        const ar_field *field = reader->schema.dictionaries.items[i];
        if (field->dictionary != next.id)
            continue;
        if (!ar_batch_load(&next.batch, ar_child(m->header, AR_DICTIONARY_DATA), m->body,
                           m->body_size, field->children, 1, err)) {
            ar_batch_free(&next.batch);
            return false;
        }
        if (!ar_int(m->header, AR_DICTIONARY_IS_DELTA, 1, 0))
            drop_dictionaries(decoder, &next.id);
        FL_PUSH(decoder->dictionaries, next);
        decoder->applied++;
        return true;
    }
    return fl_fail_damaged(err, "a dictionary belongs to no field");
}

static bool go_to(arrow_decoder *decoder, const fl_chunk *chunk, fl_error *err)
{
    const ar_field *root = &decoder->reader->schema.root;
    message m = {0};
    bool ok = true;
    if (decoder->applied > chunk->marks) {
        drop_dictionaries(decoder, NULL);
        decoder->applied = 0;
    }
    while (ok && decoder->applied < chunk->marks)
        ok = apply_dictionary(decoder, &m, err);
    ok = ok && read_message(decoder->reader, chunk->offset, &m, err) &&
         (m.kind == AR_RECORD_BATCH || fl_fail_damaged(err, "a batch is missing")) &&
         ar_batch_load(&decoder->batch, m.header, m.body, m.body_size, root->children,
                       root->child_count, err);
    decoder->offset = ok ? chunk->offset : 0;
    fl_buf_free(&m.bytes);
    return ok;
}

static bool read_fields(arrow_decoder *decoder, ar_reading *in, uint64_t row, fl_member *members)
{
    in->values = 0;
    for (size_t i = 0; i < decoder->fields.count; i++) {
        size_t field = decoder->fields.items[i];
        const fl_field *about = &decoder->reader->schema.schema->fields[field];
        members[i] = (fl_member){.key = about->name};
        if (!ar_value_at(in, &decoder->batch, &decoder->batch.columns[field], row,
                         &members[i].value) ||
            (decoder->has_json && !in->only_counts &&
             !fl_parse_json_within(about->type, &members[i].value, in->arena, in->err)))
            return fl_context(in->err, "field `%.*s`", FL_STR_ARG(members[i].key));
    }
    return true;
}

/* A few bytes can state more values than memory holds, so a long row is counted first. */
static bool read_long_row(arrow_decoder *decoder, ar_reading *in, uint64_t row, fl_member *members)
{
    in->most_values = FL_MAX_ROW_VALUES;
    ar_reading counting = *in;
    counting.only_counts = true;
    return read_fields(decoder, &counting, row, members) && read_fields(decoder, in, row, members);
}

static bool decode(void *self, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    arrow_decoder *decoder = self;
    bool ok = (decoder->offset && decoder->offset == chunk->offset) || go_to(decoder, chunk, err);
    ar_reading in = {decoder->dictionaries.items, decoder->dictionaries.count, arena, .err = err,
                     .most_values = FL_MANY_ROW_VALUES};
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, decoder->fields.count);
    uint64_t row = chunk->first_mark + index;
    ok = ok && (read_fields(decoder, &in, row, members) ||
                (in.values > in.most_values && read_long_row(decoder, &in, row, members)));
    out->value = fl_map(members, ok ? decoder->fields.count : 0);
    return ok || fl_context(err, "row %" PRIu64, chunk->first_row + index);
}

static void close_decoder(void *self)
{
    arrow_decoder *decoder = self;
    drop_dictionaries(decoder, NULL);
    ar_batch_free(&decoder->batch);
    free(decoder->dictionaries.items);
    free(decoder->fields.items);
    free(decoder);
}

const fl_reader_type fl_arrow_reader = {
    .name = "arrow",
    .extensions = "arrows feather ipc",
    .stores_types = true,
    .open = open_reader,
    .schema = schema_of,
    .next_chunk = next_chunk,
    .explain = explain,
    .close = close_reader,
    .open_decoder = open_decoder,
    .decode = decode,
    .close_decoder = close_decoder,
};
