#include "formats/arrow/schema.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "formats/arrow/numbers.h"
#include "formats/columnar/bytes.h"
#include "formats/columnar/file_types.h"
#include "formats/columnar/scalars.h"
#include "formats/features.h"
#include "formats/reader.h"

static const struct {
    fl_type_kind kind;
    ar_layout layout;
    size_t width;
    const char *dtype, *unsupported;
} kinds[AR_KINDS] = {
    [0] = {.unsupported = "this"},
    [AR_IS_INT] = {FL_TYPE_INT, .layout = AR_FIXED},
    [AR_IS_FLOAT] = {FL_TYPE_FLOAT, .layout = AR_FIXED},
    [AR_IS_BINARY] = {FL_TYPE_BINARY, AR_VARYING, .width = 4},
    [AR_IS_STRING] = {FL_TYPE_STRING, AR_VARYING, .width = 4},
    [AR_IS_BOOL] = {FL_TYPE_BOOL, .layout = AR_BITS},
    [AR_IS_DECIMAL] = {FL_TYPE_DECIMAL, .layout = AR_FIXED},
    [AR_IS_DATE] = {FL_TYPE_DATE, .layout = AR_FIXED},
    [AR_IS_TIME] = {FL_TYPE_TIME, .layout = AR_FIXED},
    [AR_IS_TIMESTAMP] = {FL_TYPE_TIMESTAMP, AR_FIXED, .width = 8},
    [AR_IS_INTERVAL] = {.unsupported = "the interval"},
    [AR_IS_LIST] = {FL_TYPE_LIST, AR_LIST, .width = 4},
    [AR_IS_STRUCT] = {FL_TYPE_STRUCT, .layout = AR_STRUCT},
    [AR_IS_UNION] = {.unsupported = "the union"},
    [AR_IS_FIXED_BINARY] = {FL_TYPE_BINARY, .layout = AR_FIXED},
    [AR_IS_FIXED_LIST] = {FL_TYPE_LIST, .layout = AR_FIXED_LIST},
    [AR_IS_MAP] = {FL_TYPE_LIST, AR_LIST, 4, .dtype = "map"},
    [AR_IS_DURATION] = {FL_TYPE_DURATION, AR_FIXED, .width = 8},
    [AR_IS_LARGE_BINARY] = {FL_TYPE_BINARY, AR_VARYING, 8, .dtype = "large_binary"},
    [AR_IS_LARGE_STRING] = {FL_TYPE_STRING, AR_VARYING, 8, .dtype = "large_string"},
    [AR_IS_LARGE_LIST] = {FL_TYPE_LIST, AR_LIST, 8, .dtype = "large_list"},
    [AR_IS_RUN_ENDS] = {.unsupported = "the run-end encoded"},
    [AR_IS_BINARY_VIEW] = {FL_TYPE_BINARY, AR_VIEWS, 16, .dtype = "binary_view"},
    [AR_IS_STRING_VIEW] = {FL_TYPE_STRING, AR_VIEWS, 16, .dtype = "string_view"},
    [AR_IS_LIST_VIEW] = {FL_TYPE_LIST, AR_LIST_VIEWS, .width = 4},
    [AR_IS_LARGE_LIST_VIEW] = {FL_TYPE_LIST, AR_LIST_VIEWS, 8, .dtype = "large_list"},
};

static size_t bytes_of(int64_t bits)
{
    return bits == 8 || bits == 16 || bits == 32 || bits == 64 ? (size_t)bits / 8 : 0;
}

/* False if they make no sense. */
static bool read_parameters(size_t kind, ar_table about, fl_type *type, ar_field *field,
                            fl_arena *arena)
{
    switch (kind) {
    case AR_IS_INT:
    case AR_IS_FLOAT:
        field->width = kind == AR_IS_INT ? bytes_of(ar_int(about, 0, 4, 0))
                                         : bytes_of(16 << (ar_int(about, 0, 2, 0) & 3));
        type->bits = (uint8_t)(8 * field->width);
        type->is_unsigned = kind == AR_IS_INT && !ar_int(about, 1, 1, 0);
        return field->width > 0;
    case AR_IS_DECIMAL:
        type->precision = (int32_t)ar_int(about, 0, 4, 0);
        type->scale = (int32_t)ar_int(about, 1, 4, 0);
        field->width = (size_t)ar_int(about, 2, 4, 128) / 8;
        if (field->width != FL_DECIMAL_BYTES / 2)
            type->dtype = fl_arena_format(arena, "decimal%zu(%d, %d)", 8 * field->width,
                                          type->precision, type->scale);
        return field->width > 0 && field->width <= FL_DECIMAL_BYTES &&
               llabs(type->scale) <= 3 * FL_DECIMAL_BYTES;
    case AR_IS_DATE:
        field->width = ar_int(about, 0, 2, 1) ? 8 : 4;
        type->dtype = field->width == 8 ? "date64" : NULL;
        return true;
    case AR_IS_TIME:
    case AR_IS_DURATION:
        type->unit = (fl_time_unit)(ar_int(about, 0, 2, FL_MILLISECONDS) & 3);
        field->width = kind == AR_IS_TIME && type->unit <= FL_MILLISECONDS ? 4 : 8;
        return true;
    case AR_IS_TIMESTAMP:
        type->unit = (fl_time_unit)(ar_int(about, 0, 2, 0) & 3);
        type->zone = ar_text(about, 1).len ? fl_arena_str(arena, ar_text(about, 1)).ptr : NULL;
        return fl_utf8_valid(ar_text(about, 1));
    case AR_IS_FIXED_BINARY:
    case AR_IS_FIXED_LIST:
        field->width = (size_t)ar_int(about, 0, 4, 0);
        type->length = field->width;
        if (kind == AR_IS_FIXED_BINARY && field->width > 0)
            type->dtype = fl_arena_format(arena, "fixed_size_binary[%zu]", field->width);
        return field->width <= FL_MAX_LENGTH;
    default:
        return true;
    }
}

/* NULL unless the key is there, and its value is text. */
static const char *value_at(ar_table table, size_t field, const char *key, fl_arena *arena)
{
    ar_table pairs = ar_vector(table, field, 4);
    for (size_t i = 0; i < pairs.count; i++) {
        fl_str value = ar_text(ar_item(pairs, i), 1);
        if (fl_str_is(ar_text(ar_item(pairs, i), 0), key))
            return fl_utf8_valid(value) && !memchr(value.ptr, 0, value.len)
                       ? fl_arena_str(arena, value).ptr
                       : NULL;
    }
    return NULL;
}

static void read_extension(ar_table table, fl_type *type, fl_arena *arena)
{
    type->extension = value_at(table, AR_FIELD_METADATA, AR_EXTENSION_KEY, arena);
    if (type->extension)
        type->extension_data = value_at(table, AR_FIELD_METADATA, AR_EXTENSION_DATA_KEY, arena);
    if (type->kind == FL_TYPE_BINARY && type->length == FL_UUID_BYTES &&
        fl_str_is(fl_cstr(type->extension), FL_UUID_EXTENSION))
        *type = (fl_type){FL_TYPE_STRING, .dtype = "uuid"};
}

static bool read_field(ar_table table, size_t depth, bool is_entry, ar_schema *schema,
                       ar_field *field, fl_error *err);

static bool read_children(ar_table vector, size_t depth, bool of_map, ar_schema *schema,
                          ar_field *parent, fl_type *type, fl_error *err)
{
    if ((schema->field_count += vector.count) > FL_MAX_COLUMNS)
        return fl_fail(err, FL_BAD_INPUT, "it has more fields than the limit of %s",
                       fl_grouped(FL_MAX_COLUMNS).text);
    if (depth > FL_MAX_SCHEMA_DEPTH)
        return fl_fail(err, FL_BAD_INPUT, "fields are nested deeper than the limit of %d",
                       FL_MAX_SCHEMA_DEPTH);
    ar_field *children = fl_arena_zero(&schema->arena, vector.count, sizeof *children);
    fl_field *fields = FL_ARENA_ARRAY(&schema->arena, fl_field, vector.count);
    for (size_t i = 0; i < vector.count; i++) {
        fields[i].name = fl_arena_str(&schema->arena, ar_text(ar_item(vector, i), AR_FIELD_NAME));
        if (!read_field(ar_item(vector, i), depth + 1, of_map, schema, &children[i], err))
            return depth > 0 ? false : fl_context(err, "field `%.*s`", FL_STR_ARG(fields[i].name));
        fields[i].type = children[i].type;
    }
    parent->children = children;
    parent->child_count = vector.count;
    if (type->kind == FL_TYPE_LIST)
        return (vector.count == 1 && (type->item = children->type)) ||
               fl_fail_damaged(err, "a list has no type of item");
    type->fields = fields;
    type->field_count = vector.count;
    return fl_check_field_names(type, err);
}

static bool read_field(ar_table table, size_t depth, bool is_entry, ar_schema *schema,
                       ar_field *field, fl_error *err)
{
    size_t kind = (uint8_t)ar_int(table, AR_FIELD_KIND, 1, 0);
    kind = kind < AR_KINDS ? kind : 0;
    if (kinds[kind].unsupported)
        return fl_fail(err, FL_BAD_INPUT, "%s type of Arrow is not supported",
                       kinds[kind].unsupported);
    fl_type *type =
        fl_type_new((fl_type){kinds[kind].kind, .dtype = kinds[kind].dtype}, &schema->arena);
    *field = (ar_field){type, kinds[kind].layout, .width = kinds[kind].width};
    if (!read_parameters(kind, ar_child(table, AR_FIELD_TYPE), type, field, &schema->arena))
        return fl_fail_damaged(err, "a type has an impossible size");
    if (type->kind >= FL_TYPE_LIST && !read_children(ar_vector(table, AR_FIELD_CHILDREN, 4), depth,
                                                     kind == AR_IS_MAP, schema, field, type, err))
        return false;
    read_extension(table, type, &schema->arena);
    if (kind == AR_IS_MAP && type->item->field_count != 2)
        return fl_fail_damaged(err, "a map has no keys and values");
    if (is_entry && type->field_count == 2)
        field->type = fl_type_struct((fl_field[]){{FL_STR("key"), type->fields[0].type},
                                                  {FL_STR("value"), type->fields[1].type}},
                                     2, &schema->arena);
    ar_table encoding = ar_child(table, AR_FIELD_DICTIONARY), index = ar_child(encoding, 1);
    if (!encoding.at)
        return true;
    *field = (ar_field){field->type,
                        AR_DICTIONARY,
                        bytes_of(ar_int(index, 0, 4, 32)),
                        ar_int(encoding, 0, 8, 0),
                        fl_arena_copy(&schema->arena, field, sizeof *field),
                        1};
    type->index_bits = (int8_t)((int)field->width * (!index.at || ar_int(index, 1, 1, 0) ? -8 : 8));
    type->is_ordered = ar_int(encoding, AR_ENCODING_IS_ORDERED, 1, 0);
    FL_ARENA_PUSH(&schema->arena, schema->dictionaries, field);
    return field->width > 0 || fl_fail_damaged(err, "a dictionary's index has an impossible size");
}

bool ar_schema_read(ar_table table, ar_schema *out, fl_error *err)
{
    if (ar_int(table, AR_SCHEMA_ENDIANNESS, 2, 0))
        return fl_fail(err, FL_BAD_INPUT, "big-endian Arrow files are not supported");
    fl_type *type = fl_type_new((fl_type){.kind = FL_TYPE_STRUCT}, &out->arena);
    out->root = (ar_field){out->schema = type, .layout = AR_STRUCT};
    bool ok =
        read_children(ar_vector(table, AR_SCHEMA_FIELDS, 4), 0, false, out, &out->root, type, err);
    if (ok) {
        out->declared = fl_features_parse(
            fl_cstr(value_at(table, AR_SCHEMA_METADATA, AR_FEATURES_KEY, &out->arena)),
            &out->arena);
        out->schema = fl_file_features(type, out->declared, &out->arena);
    }
    return *table.damaged || !table.at ? fl_fail_damaged(err, "its schema cannot be read") : ok;
}
