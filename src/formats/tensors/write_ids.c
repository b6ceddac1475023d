/* Writes the rows' token ids end to end, and for Megatron an index with a document a row. */
#include <stdlib.h>

#include "formats/columnar/bytes.h"
#include "formats/tensors/token_files.h"
#include "formats/writing.h"
#include "io/spool.h"
#include "value/array.h"
#include "value/roles.h"

#define LENGTH_SIZE sizeof(int32_t)
#define BLOCK ((size_t)64 << 10)

static bool check_schema(const fl_write_options *options, fl_error *err)
{
    fl_id_fields fields = fl_find_id_fields(options->schema);
    if (fields.answer_count > 0)
        return fl_fail(err, FL_BAD_USAGE,
                       "a token file cannot keep a preference's answers apart; use --to parquet");
    if (!fields.ids && options->schema->field_count > 0)
        return fl_fail(err, FL_BAD_USAGE,
                       "a token file needs `input_ids`; add a --tokenizer, or choose another "
                       "format with --to");
    fl_culprits lost = {0};
    for (size_t i = 0; i < options->schema->field_count; i++) {
        fl_str name = options->schema->fields[i].name;
        fl_role role = fl_role_of(options->schema, name).role;
        if (role == FL_LOSS || role == FL_LOSS_MASK || role == FL_CLASS)
            fl_culprits_add(&lost, name);
    }
    fl_culprits_warn(&lost, options->job,
                     "a token file holds the ids alone; --to parquet keeps the rest");
    return true;
}

typedef struct {
    fl_str field;
    size_t width;
} id_writer;

static void *open_id_writer(const fl_write_options *options)
{
    const fl_field *ids = fl_find_id_fields(options->schema).ids;
    id_writer *made = FL_NEW(id_writer);
    *made = (id_writer){ids ? ids->name : FL_STR(FL_IDS_FIELD), options->id_width};
    return made;
}

static bool refuse_id(const id_writer *self, fl_value id, fl_error *err)
{
    if (fl_is_list(&id))
        return fl_fail(err, FL_BAD_USAGE,
                       "a token file holds no batches; leave out --batch-size, or use --pack");
    if (id.kind != FL_INT)
        return fl_fail(err, FL_BAD_INPUT, "`%.*s` holds something that is no token id",
                       FL_STR_ARG(self->field));
    return fl_fail(err, FL_BAD_INPUT, "`%.*s` holds %" PRId64 ", which is no id of %zu bits%s",
                   FL_STR_ARG(self->field), id.integer, 8 * self->width,
                   id.integer > 0 && id.integer <= INT32_MAX ? "; add --id-bits 32" : "");
}

/* The quick way, for what a tokenizer gives. False if some id does not fit. */
static bool put_array(const int32_t *ids, size_t count, size_t width, char *to)
{
    uint32_t all = 0;
    if (width == sizeof(uint16_t)) {
        for (size_t i = 0; i < count; i++) {
            all |= (uint32_t)ids[i];
            memcpy(to + 2 * i, &(uint16_t){htole16((uint16_t)ids[i])}, 2);
        }
        return all <= UINT16_MAX;
    }
    for (size_t i = 0; i < count; i++) {
        all |= (uint32_t)ids[i];
        memcpy(to + 4 * i, &(uint32_t){htole32((uint32_t)ids[i])}, 4);
    }
    return all <= INT32_MAX;
}

static bool write_ids(void *row_writer, const fl_row *row, fl_buf *out, fl_error *err)
{
    const id_writer *self = row_writer;
    const fl_value *ids = fl_map_get(&row->value, self->field);
    if (!ids || !fl_is_list(ids))
        return fl_fail(err, FL_BAD_INPUT, "`%.*s` is not a list of ids", FL_STR_ARG(self->field));
    size_t size = ids->len * self->width;
    if (ids->kind == FL_INT32_ARRAY &&
        put_array(ids->numbers, ids->len, self->width, fl_buf_reserve(out, size))) {
        out->len += size;
        return true;
    }
    int64_t largest = self->width == sizeof(uint16_t) ? UINT16_MAX : INT32_MAX;
    for (size_t i = 0; i < ids->len; i++) {
        fl_value id = fl_item(ids, i);
        if (id.kind != FL_INT || id.integer < 0 || id.integer > largest)
            return refuse_id(self, id, err);
        fl_buf_little(out, id.natural, self->width);
    }
    return true;
}

/* Its length, and then its ids. */
static bool write_document(void *row_writer, const fl_row *row, fl_buf *out, fl_error *err)
{
    const fl_value *ids = fl_map_get(&row->value, ((const id_writer *)row_writer)->field);
    fl_buf_little(out, ids && fl_is_list(ids) ? ids->len : 0, LENGTH_SIZE);
    return write_ids(row_writer, row, out, err);
}

typedef struct {
    fl_output *output;
    const fl_write_options *options;
    uint64_t rows;
    fl_spool lengths;
    fl_buf latest; /* the lengths that follow those */
} megatron_writer;

static void *open_megatron(fl_output *output, const fl_write_options *options, fl_error *err)
{
    (void)err;
    megatron_writer *writer = FL_NEW(megatron_writer);
    writer->output = output;
    writer->options = options;
    return writer;
}

static bool append_documents(void *self, fl_str encoded, fl_error *err)
{
    megatron_writer *writer = self;
    for (; encoded.len > 0; writer->rows++) {
        size_t size = fl_little_endian(encoded.ptr, LENGTH_SIZE) * writer->options->id_width;
        fl_buf_add(&writer->latest, encoded.ptr, LENGTH_SIZE);
        if (!fl_output_write(writer->output, (fl_str){encoded.ptr + LENGTH_SIZE, size}, err))
            return false;
        encoded = fl_str_from(encoded, LENGTH_SIZE + size);
    }
    fl_str latest = fl_buf_view(&writer->latest);
    if (latest.len < BLOCK)
        return true;
    writer->latest.len = 0;
    return fl_spool_append(&writer->lengths, latest, err);
}

/* The lengths from byte `at` of them, as many as come at once. */
static bool read_lengths(megatron_writer *writer, uint64_t at, char *room, fl_str *out,
                         fl_error *err)
{
    if (at == writer->lengths.size) {
        *out = fl_buf_view(&writer->latest);
        return true;
    }
    *out = (fl_str){room, FL_MIN(writer->lengths.size - at, BLOCK)};
    return fl_spool_read(&writer->lengths, at, room, out->len, err);
}

static bool write_number(fl_output *index, uint64_t number, fl_error *err)
{
    return fl_output_write(index, (fl_str){(const char *)&(uint64_t){htole64(number)}, 8}, err);
}

static bool write_index(megatron_writer *writer, fl_output *index, fl_error *err)
{
    size_t width = writer->options->id_width;
    char type = width == sizeof(uint16_t) ? FL_INDEX_UINT16 : FL_INDEX_INT32,
         *room = fl_calloc(BLOCK, 1);
    bool ok = fl_output_write(index, FL_STR(FL_INDEX_MAGIC), err) &&
              write_number(index, FL_INDEX_VERSION, err) &&
              fl_output_write(index, (fl_str){&type, 1}, err) &&
              write_number(index, writer->rows, err) && write_number(index, writer->rows + 1, err);
    fl_str lengths = {0};
    uint64_t end = writer->rows * LENGTH_SIZE, start = 0;
    for (uint64_t at = 0; ok && at < end; at += lengths.len)
        ok = read_lengths(writer, at, room, &lengths, err) && fl_output_write(index, lengths, err);
    for (uint64_t at = 0; ok && at < end; at += lengths.len) {
        ok = read_lengths(writer, at, room, &lengths, err);
        for (size_t i = 0; ok && i < lengths.len; i += LENGTH_SIZE) {
            ok = write_number(index, start, err);
            start += fl_little_endian(lengths.ptr + i, LENGTH_SIZE) * width;
        }
    }
    for (uint64_t bound = 0; ok && bound <= writer->rows; bound++)
        ok = write_number(index, bound, err);
    free(room);
    return ok;
}

static bool finish_megatron(void *self, fl_error *err)
{
    megatron_writer *writer = self;
    const fl_sibling_files *siblings = writer->options->siblings;
    const char *name;
    fl_output *index = siblings->open(siblings->context, writer->output, "idx", &name, err);
    bool ok = index && write_index(writer, index, err) &&
              siblings->commit(siblings->context, index, writer->rows, err);
    fl_output_close(index);
    return ok;
}

static void close_megatron(void *self)
{
    megatron_writer *writer = self;
    fl_spool_free(&writer->lengths);
    fl_buf_free(&writer->latest);
    free(writer);
}

const fl_writer_type fl_bin_writer = {
    .name = "bin",
    .short_vocabulary = FL_SHORT_VOCABULARY,
    .is_binary = true,
    .takes_arrays = true,
    .check_schema = check_schema,
    .open_row_writer = open_id_writer,
    .write_row = write_ids,
    .close_row_writer = free,
    .open = fl_plain_open,
    .append = fl_plain_append,
    .finish = fl_plain_finish,
    .close = fl_plain_close,
};

const fl_writer_type fl_megatron_writer = {
    .name = "megatron",
    .extension = "bin",
    .side_extension = "idx",
    .short_vocabulary = 65499, /* Megatron's own bound */
    .row_prefix = LENGTH_SIZE,
    .is_binary = true,
    .takes_arrays = true,
    .check_schema = check_schema,
    .open_row_writer = open_id_writer,
    .write_row = write_document,
    .close_row_writer = free,
    .open = open_megatron,
    .append = append_documents,
    .finish = finish_megatron,
    .close = close_megatron,
};
