#include "formats/arrow/schema.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "formats/columnar/bytes.h"
#include "formats/columnar/scalars.h"
#include "formats/features.h"
#include "formats/reader.h"

/* From Schema.fbs. */
enum { SCHEMA_ENDIANNESS, SCHEMA_FIELDS, SCHEMA_METADATA };
enum { FIELD_NAME, FIELD_KIND = 2, FIELD_TYPE, FIELD_DICTIONARY, FIELD_CHILDREN };
enum {
    IS_NULL = 1,
    IS_INT,
    IS_FLOAT,
    IS_BINARY,
    IS_STRING,
    IS_BOOL,
    IS_DECIMAL,
    IS_DATE,
    IS_TIME,
    IS_TIMESTAMP,
    IS_INTERVAL,
    IS_LIST,
    IS_STRUCT,
    IS_UNION,
    IS_FIXED_BINARY,
    IS_FIXED_LIST,
    IS_MAP,
    IS_DURATION,
    IS_LARGE_BINARY,
    IS_LARGE_STRING,
    IS_LARGE_LIST,
    IS_RUN_ENDS,
    IS_BINARY_VIEW,
    IS_STRING_VIEW,
    IS_LIST_VIEW,
    IS_LARGE_LIST_VIEW,
    KINDS
};

static const struct {
    fl_type_kind kind;
    ar_layout layout;
    size_t width;
    const char *dtype, *unsupported;
} kinds[KINDS] = {
    [0] = {.unsupported = "this"},
    [IS_INT] = {FL_TYPE_INT, .layout = AR_FIXED},
    [IS_FLOAT] = {FL_TYPE_FLOAT, .layout = AR_FIXED},
    [IS_BINARY] = {FL_TYPE_BINARY, AR_VARYING, .width = 4},
    [IS_STRING] = {FL_TYPE_STRING, AR_VARYING, .width = 4},
    [IS_BOOL] = {FL_TYPE_BOOL, .layout = AR_BITS},
    [IS_DECIMAL] = {FL_TYPE_DECIMAL, .layout = AR_FIXED},
    [IS_DATE] = {FL_TYPE_DATE, .layout = AR_FIXED},
    [IS_TIME] = {FL_TYPE_TIME, .layout = AR_FIXED},
    [IS_TIMESTAMP] = {FL_TYPE_TIMESTAMP, AR_FIXED, .width = 8},
    [IS_INTERVAL] = {.unsupported = "the interval"},
    [IS_LIST] = {FL_TYPE_LIST, AR_LIST, .width = 4},
    [IS_STRUCT] = {FL_TYPE_STRUCT, .layout = AR_STRUCT},
    [IS_UNION] = {.unsupported = "the union"},
    [IS_FIXED_BINARY] = {FL_TYPE_BINARY, .layout = AR_FIXED},
    [IS_FIXED_LIST] = {FL_TYPE_LIST, .layout = AR_FIXED_LIST},
    [IS_MAP] = {FL_TYPE_LIST, AR_LIST, .width = 4},
    [IS_DURATION] = {FL_TYPE_DURATION, AR_FIXED, .width = 8},
    [IS_LARGE_BINARY] = {FL_TYPE_BINARY, AR_VARYING, 8, .dtype = "large_binary"},
    [IS_LARGE_STRING] = {FL_TYPE_STRING, AR_VARYING, 8, .dtype = "large_string"},
    [IS_LARGE_LIST] = {FL_TYPE_LIST, AR_LIST, .width = 8},
    [IS_RUN_ENDS] = {.unsupported = "the run-end encoded"},
    [IS_BINARY_VIEW] = {FL_TYPE_BINARY, AR_VIEWS, .width = 16},
    [IS_STRING_VIEW] = {FL_TYPE_STRING, AR_VIEWS, .width = 16},
    [IS_LIST_VIEW] = {FL_TYPE_LIST, AR_LIST_VIEWS, .width = 4},
    [IS_LARGE_LIST_VIEW] = {FL_TYPE_LIST, AR_LIST_VIEWS, .width = 8},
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
    case IS_INT:
    case IS_FLOAT:
        field->width = kind == IS_INT ? bytes_of(ar_int(about, 0, 4, 0))
                                      : bytes_of(16 << (ar_int(about, 0, 2, 0) & 3));
        type->bits = (uint8_t)(8 * field->width);
        type->is_unsigned = kind == IS_INT && !ar_int(about, 1, 1, 0);
        return field->width > 0;
    case IS_DECIMAL:
        type->precision = (int32_t)ar_int(about, 0, 4, 0);
        type->scale = (int32_t)ar_int(about, 1, 4, 0);
        field->width = (size_t)ar_int(about, 2, 4, 128) / 8;
        return field->width > 0 && field->width <= FL_DECIMAL_BYTES &&
               llabs(type->scale) <= 3 * FL_DECIMAL_BYTES;
    case IS_DATE:
        field->width = ar_int(about, 0, 2, 1) ? 8 : 4;
        return true;
    case IS_TIME:
    case IS_DURATION:
        type->unit = (fl_time_unit)(ar_int(about, 0, 2, FL_MILLISECONDS) & 3);
        field->width = kind == IS_TIME && type->unit <= FL_MILLISECONDS ? 4 : 8;
        return true;
    case IS_TIMESTAMP:
        type->unit = (fl_time_unit)(ar_int(about, 0, 2, 0) & 3);
        type->zone = ar_text(about, 1).len ? fl_arena_str(arena, ar_text(about, 1)).ptr : NULL;
        return fl_utf8_valid(ar_text(about, 1));
    case IS_FIXED_BINARY:
    case IS_FIXED_LIST:
        field->width = (size_t)ar_int(about, 0, 4, 0);
        type->length = kind == IS_FIXED_LIST ? field->width : 0;
        return field->width <= FL_MAX_LENGTH;
    default:
        return true;
    }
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
        fields[i].name = fl_arena_str(&schema->arena, ar_text(ar_item(vector, i), FIELD_NAME));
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
    size_t kind = (uint8_t)ar_int(table, FIELD_KIND, 1, 0);
    kind = kind < KINDS ? kind : 0;
    if (kinds[kind].unsupported)
        return fl_fail(err, FL_BAD_INPUT, "%s type of Arrow is not supported",
                       kinds[kind].unsupported);
    fl_type *type =
        fl_type_new((fl_type){kinds[kind].kind, .dtype = kinds[kind].dtype}, &schema->arena);
    *field = (ar_field){type, kinds[kind].layout, .width = kinds[kind].width};
    if (!read_parameters(kind, ar_child(table, FIELD_TYPE), type, field, &schema->arena))
        return fl_fail_damaged(err, "a type has an impossible size");
    if (type->kind >= FL_TYPE_LIST && !read_children(ar_vector(table, FIELD_CHILDREN, 4), depth,
                                                     kind == IS_MAP, schema, field, type, err))
        return false;
    if (is_entry && type->field_count == 2)
        field->type = fl_type_struct((fl_field[]){{FL_STR("key"), type->fields[0].type},
                                                  {FL_STR("value"), type->fields[1].type}},
                                     2, &schema->arena);
    ar_table encoding = ar_child(table, FIELD_DICTIONARY), index = ar_child(encoding, 1);
    if (!encoding.at)
        return true;
    *field = (ar_field){field->type,
                        AR_DICTIONARY,
                        bytes_of(ar_int(index, 0, 4, 32)),
                        ar_int(encoding, 0, 8, 0),
                        fl_arena_copy(&schema->arena, field, sizeof *field),
                        1};
    FL_ARENA_PUSH(&schema->arena, schema->dictionaries, field);
    return field->width > 0 || fl_fail_damaged(err, "a dictionary's index has an impossible size");
}

bool ar_schema_read(ar_table table, ar_schema *out, fl_error *err)
{
    if (ar_int(table, SCHEMA_ENDIANNESS, 2, 0))
        return fl_fail(err, FL_BAD_INPUT, "big-endian Arrow files are not supported");
    fl_type *type = fl_type_new((fl_type){.kind = FL_TYPE_STRUCT}, &out->arena);
    out->root = (ar_field){out->schema = type, .layout = AR_STRUCT};
    bool ok =
        read_children(ar_vector(table, SCHEMA_FIELDS, 4), 0, false, out, &out->root, type, err);
    ar_table pairs = ar_vector(table, SCHEMA_METADATA, 4);
    for (size_t i = 0; ok && i < pairs.count; i++)
        if (fl_str_is(ar_text(ar_item(pairs, i), 0), "huggingface"))
            out->schema = fl_features_apply(
                type, fl_features_parse(ar_text(ar_item(pairs, i), 1), &out->arena), &out->arena);
    return *table.damaged || !table.at ? fl_fail_damaged(err, "its schema cannot be read") : ok;
}
