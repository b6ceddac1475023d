/* Writes each field as NumPy arrays, beside a JSON file that lists them. Inner lists of one length
 * are dimensions. Other lists, and text, are flat values with an array of offsets for each level.
 */
#include <math.h>
#include <stdlib.h>

#include "base/buf.h"
#include "formats/columnar/bytes.h"
#include "formats/columnar/store.h"
#include "formats/writer.h"
#include "formats/writing.h"
#include "io/output.h"
#include "io/spool.h"
#include "value/array.h"
#include "value/json.h"
#include "value/lookup.h"

#define MOST_LEVELS 8
#define SPOOL_AT ((size_t)64 << 10)

typedef struct {
    fl_spool spool;
    fl_buf pending;
} store;

typedef struct {
    store ends;
    uint64_t lists, items, length; /* `length` is the first list's */
    bool varies;
} level;

typedef struct {
    size_t width, depth;
    char kind; /* as in NumPy's dtype */
    bool is_text;
} array_type;

typedef struct {
    array_type type;
    level levels[MOST_LEVELS];
    store values;
} column;

typedef struct {
    fl_output *output;
    const fl_write_options *options;
    column *columns;
    uint64_t rows;
} npy_writer;

/* `kind` is 0 if no array can hold it. */
static array_type array_type_of(const fl_type *type)
{
    array_type array = {0};
    for (; type->item; type = type->item)
        array.depth++;
    array.is_text = type->kind >= FL_TYPE_STRING && type->kind <= FL_TYPE_TIMESTAMP;
    array.depth += array.is_text;
    array.width = array.is_text || type->kind == FL_TYPE_BOOL ? 1
                  : type->kind == FL_TYPE_FLOAT               ? FL_MAX(type->bits, 32U) / 8
                  : type->bits                                ? type->bits / 8U
                                                              : 8;
    array.kind = (char)(type->kind > FL_TYPE_LIST || array.depth > MOST_LEVELS ? 0
                        : type->kind == FL_TYPE_BOOL                           ? 'b'
                        : type->kind == FL_TYPE_FLOAT                          ? 'f'
                        : array.is_text || type->is_unsigned                   ? 'u'
                                                                               : 'i');
    return array;
}

static bool check_schema(const fl_write_options *options, fl_error *err)
{
    for (const fl_field *field = options->schema->fields;
         field < options->schema->fields + options->schema->field_count; field++)
        if (!array_type_of(field->type).kind)
            return fl_fail(err, FL_BAD_INPUT,
                           "no array can hold field `%.*s`, which has objects, mixed types or "
                           "lists over %d deep; leave it out, or choose its parts with --fields",
                           FL_STR_ARG(field->name), MOST_LEVELS);
    return true;
}

static void conclude(const fl_write_options *options)
{
    fl_warn_of_notes(options, "arrays have no null, so it is written as NaN, -1 (the largest, if "
                              "unsigned), false or an empty list");
}

static inline bool put_scalar(array_type type, const fl_value *value, fl_buf *out)
{
    bool is_null = !value || value->kind == FL_NULL;
    if (type.kind == 'f')
        fl_buf_float(out,
                     is_null                    ? NAN
                     : value->kind == FL_DOUBLE ? value->real
                                                : fl_value_real(value),
                     type.width);
    else
        fl_buf_little(out,
                      type.kind == 'b' ? !is_null && value->boolean
                      : is_null        ? UINT64_MAX
                                       : value->natural,
                      type.width);
    return is_null;
}

/* The quick way for an array, or a list of 64-bit numbers, whose items are of the file's kind. */
static bool put_numbers(array_type type, const fl_value *list, size_t len, fl_buf *out)
{
    fl_kind kind = type.kind == 'f' ? FL_DOUBLE : FL_INT;
    if (len > 0 && fl_is_array(list)) {
        bool agrees = type.kind != 'b' && fl_item(list, 0).kind == kind;
        if (agrees)
            fl_store_array(list, type.width, out);
        return agrees;
    }
    if (type.width != sizeof(uint64_t))
        return false;
    char *to = fl_buf_reserve(out, len * sizeof(uint64_t));
    for (size_t i = 0; i < len; i++) {
        if (list->items[i].kind != kind)
            return false;
        memcpy(to + i * sizeof(uint64_t), &(uint64_t){htole64(list->items[i].natural)},
               sizeof(uint64_t));
    }
    out->len += len * sizeof(uint64_t);
    return true;
}

/* A list is its length and then its items. Returns whether there was a null. */
static bool put_value(array_type type, const fl_value *value, fl_buf *out)
{
    bool is_null = !value || value->kind == FL_NULL;
    if (type.depth > 0) {
        is_null = is_null || (type.depth == 1 && type.is_text
                                  ? value->kind != FL_TEXT && value->kind != FL_BYTES
                                  : !fl_is_list(value));
        size_t len = is_null ? 0 : value->len;
        fl_buf_varint(out, len);
        if (--type.depth == 0 && type.is_text)
            fl_buf_add(out, is_null ? "" : value->text, len);
        else if (type.depth > 0 || !put_numbers(type, value, len, out))
            for (size_t i = 0; i < len; i++) {
                fl_value item = fl_item(value, i);
                is_null |= type.depth ? put_value(type, &item, out) : put_scalar(type, &item, out);
            }
        return is_null;
    }
    return put_scalar(type, value, out);
}

/* Finds an integer that is too wide for the type's items, as a --pad-id may be. */
static bool find_misfit(const fl_type *type, const fl_value *value, fl_value *out)
{
    if (!type->item) {
        *out = *value;
        return value->kind == FL_UINT ||
               (value->kind == FL_INT && !fl_type_has_room(type, value->integer));
    }
    for (size_t i = 0;
         fl_is_list(value) && !fl_holds_whole_array(type->item, value) && i < value->len; i++) {
        fl_value item = fl_item(value, i);
        if (find_misfit(type->item, &item, out))
            return true;
    }
    return false;
}

static bool check_range(const fl_field *field, array_type type, const fl_value *value,
                        fl_error *err)
{
    fl_value misfit;
    if (!value || type.is_text || type.width == sizeof(uint64_t) ||
        (type.kind != 'i' && type.kind != 'u') || !find_misfit(field->type, value, &misfit))
        return true;
    bool is_negative = misfit.kind == FL_INT && misfit.integer < 0;
    return fl_fail(err, FL_BAD_INPUT,
                   "field `%.*s` is %sint%zu, which cannot hold %s%" PRIu64
                   "; if that is the --pad-id, choose a smaller one",
                   FL_STR_ARG(field->name), type.kind == 'u' ? "u" : "", 8 * type.width,
                   is_negative ? "-" : "", is_negative ? 0 - misfit.natural : misfit.natural);
}

static bool write_row(void *row_writer, const fl_row *row, fl_buf *out, fl_error *err)
{
    const fl_write_options *options = row_writer;
    fl_lookup members = {.map = &row->value};
    bool ok = true;
    fl_buf_char(out, '\n'); /* so that a row without fields still counts */
    for (size_t i = 0; ok && i < options->schema->field_count; i++) {
        const fl_field *field = &options->schema->fields[i];
        const fl_value *value = fl_look_up(&members, field->name);
        array_type type = array_type_of(field->type);
        ok = check_range(field, type, value, err);
        if (put_value(type, value, out) && !options->notes[i])
            options->notes[i] = 1;
    }
    fl_lookup_free(&members);
    return ok;
}

static void *open_writer(fl_output *output, const fl_write_options *options, fl_error *err)
{
    (void)err;
    npy_writer *writer = FL_NEW(npy_writer);
    *writer = (npy_writer){output, options,
                           .columns = fl_calloc(options->schema->field_count, sizeof(column))};
    for (size_t i = 0; i < options->schema->field_count; i++) {
        writer->columns[i].type = array_type_of(options->schema->fields[i].type);
        for (size_t k = 0; k < writer->columns[i].type.depth; k++)
            fl_buf_little(&writer->columns[i].levels[k].ends.pending, 0, 8);
    }
    return writer;
}

static void take_value(column *to, size_t depth, fl_str *encoded)
{
    uint64_t len = 1;
    if (depth < to->type.depth) {
        level *lists = &to->levels[depth];
        fl_str_take_varint(encoded, &len);
        lists->length = lists->lists++ ? lists->length : len;
        lists->varies |= len != lists->length;
        fl_buf_little(&lists->ends.pending, lists->items += len, 8);
    }
    for (uint64_t i = 0; depth + 1 < to->type.depth && i < len; i++)
        take_value(to, depth + 1, encoded);
    if (depth + 1 >= to->type.depth) {
        fl_buf_add(&to->values.pending, encoded->ptr, len * to->type.width);
        *encoded = fl_str_from(*encoded, len * to->type.width);
    }
}

static bool spill(store *bytes, fl_error *err)
{
    fl_str pending = fl_buf_view(&bytes->pending);
    if (pending.len < SPOOL_AT)
        return true;
    bytes->pending.len = 0;
    return fl_spool_append(&bytes->spool, pending, err);
}

static bool append(void *self, fl_str encoded, fl_error *err)
{
    npy_writer *writer = self;
    column *end = writer->columns + writer->options->schema->field_count;
    for (; encoded.len > 0; writer->rows++) {
        encoded = fl_str_from(encoded, 1);
        for (column *to = writer->columns; to < end; to++)
            take_value(to, 0, &encoded);
    }
    bool ok = true;
    for (column *to = writer->columns; ok && to < end; to++) {
        ok = spill(&to->values, err);
        for (size_t k = 0; ok && k < to->type.depth; k++)
            ok = spill(&to->levels[k].ends, err);
    }
    return ok;
}

/* Adds the file's name to `index`. */
static bool write_array(npy_writer *writer, const char *suffix, char kind, size_t width,
                        const char *shape, store *bytes, fl_buf *index, fl_error *err)
{
    enum { PREFIX = 10, ALIGNMENT = 64 };
    const fl_sibling_files *siblings = writer->options->siblings;
    const char *name;
    fl_output *output = siblings->open(siblings->context, writer->output, suffix, &name, err);
    if (!output)
        return false;
    fl_json_write_text(fl_cstr(name), index);
    fl_buf piece = {0};
    fl_buf_add(&piece, "\x93NUMPY\x01\0\0\0", PREFIX);
    fl_buf_printf(&piece, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%s), }",
                  width == 1 ? '|' : '<', kind, width, shape);
    fl_buf_repeat(&piece, ' ', ALIGNMENT - 1 - piece.len % ALIGNMENT);
    fl_buf_char(&piece, '\n');
    memcpy(piece.data + PREFIX - 2, &(uint16_t){htole16((uint16_t)(piece.len - PREFIX))}, 2);
    bool ok = fl_output_write(output, fl_buf_view(&piece), err);
    char *room = fl_buf_reserve(&piece, SPOOL_AT);
    for (uint64_t at = 0, len; ok && (len = FL_MIN(bytes->spool.size - at, SPOOL_AT)) > 0;
         at += len)
        ok = fl_spool_read(&bytes->spool, at, room, len, err) &&
             fl_output_write(output, (fl_str){room, len}, err);
    ok = ok && fl_output_write(output, fl_buf_view(&bytes->pending), err) &&
         siblings->commit(siblings->context, output, writer->rows, err);
    fl_output_close(output);
    fl_buf_free(&piece);
    return ok;
}

static bool write_column(npy_writer *writer, const char *stem, column *from, fl_arena *arena,
                         fl_buf *index, fl_error *err)
{
    size_t ragged = from->type.depth;
    while (ragged > 0 && !from->type.is_text && !from->levels[ragged - 1].varies)
        ragged--;
    const char *shape = fl_arena_format(arena, "%" PRIu64 ",",
                                        ragged ? from->levels[ragged - 1].items : writer->rows);
    for (size_t k = ragged; k < from->type.depth; k++)
        shape = fl_arena_format(arena, "%s %" PRIu64 ",", shape, from->levels[k].length);
    fl_buf_printf(index, ":{\"text\":%s,\"values\":", from->type.is_text ? "true" : "false");
    bool ok = write_array(writer, fl_arena_format(arena, "%s%s.npy", stem, ragged ? ".values" : ""),
                          from->type.kind, from->type.width, shape, &from->values, index, err);
    fl_buf_text(index, ",\"offsets\":[");
    for (size_t k = 0; ok && k < ragged; k++) {
        fl_buf_repeat(index, ',', k > 0);
        ok = write_array(writer, fl_arena_format(arena, "%s.offsets%.0zu.npy", stem, k), 'i', 8,
                         fl_arena_format(arena, "%" PRIu64 ",", from->levels[k].lists + 1),
                         &from->levels[k].ends, index, err);
    }
    fl_buf_text(index, "]}");
    return ok;
}

/* A name that is not plain gains its field's number, so that no two meet. */
static const char *stem_of(fl_str name, size_t number, fl_arena *arena)
{
    char *stem = (char *)fl_arena_str(arena, (fl_str){name.ptr, FL_MIN(name.len, 64)}).ptr;
    for (size_t i = 0; i < FL_MIN(name.len, 64); i++)
        stem[i] = (char)(fl_is_letter(stem[i]) || fl_is_digit(stem[i]) ? stem[i] : '_');
    return fl_str_is(name, stem) ? stem : fl_arena_format(arena, "%s-%zu", stem, number);
}

static bool finish(void *self, fl_error *err)
{
    npy_writer *writer = self;
    const fl_schema *schema = writer->options->schema;
    fl_arena arena = {0};
    fl_buf index = {0};
    bool ok = true;
    fl_buf_printf(&index, "{\"rows\":%" PRIu64 ",\"fields\":{", writer->rows);
    for (size_t i = 0; ok && i < schema->field_count; i++) {
        fl_buf_repeat(&index, ',', i > 0);
        fl_json_write_text(schema->fields[i].name, &index);
        ok = write_column(writer, stem_of(schema->fields[i].name, i, &arena), &writer->columns[i],
                          &arena, &index, err);
    }
    fl_buf_text(&index, "}}\n");
    ok = ok && fl_output_write(writer->output, fl_buf_view(&index), err);
    fl_buf_free(&index);
    fl_arena_free(&arena);
    return ok;
}

static void close_writer(void *self)
{
    npy_writer *writer = self;
    for (column *each = writer->columns;
         each < writer->columns + writer->options->schema->field_count; each++) {
        for (size_t k = 0; k <= each->type.depth; k++) {
            store *bytes = k < each->type.depth ? &each->levels[k].ends : &each->values;
            fl_spool_free(&bytes->spool);
            fl_buf_free(&bytes->pending);
        }
    }
    free(writer->columns);
    free(writer);
}

const fl_writer_type fl_npy_writer = {
    .name = "npy",
    .index_extension = "arrays.json",
    .needs_schema = true,
    .is_binary = true,
    .takes_arrays = true,
    .check_schema = check_schema,
    .conclude = conclude,
    .open_row_writer = fl_plain_row_writer,
    .write_row = write_row,
    .close_row_writer = fl_plain_close,
    .open = open_writer,
    .append = append,
    .finish = finish,
    .close = close_writer,
};
