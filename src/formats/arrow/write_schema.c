#include "formats/arrow/write_schema.h"

#include <stdlib.h>

#include "base/number.h"
#include "formats/arrow/builder.h"
#include "formats/arrow/numbers.h"
#include "formats/columnar/file_types.h"
#include "formats/features.h"

typedef struct {
    fl_buf *out;
    bool with_dictionaries;
    size_t dictionaries;
    fl_arena arena;
} schema_writer;

bool ar_is_view(const fl_type *type)
{
    return fl_type_is(type, "string_view") || fl_type_is(type, "binary_view");
}

static int kind_of(const fl_column *column)
{
    static const int plain[] = {
        [FL_TYPE_NULL] = AR_IS_NULL,         [FL_TYPE_BOOL] = AR_IS_BOOL,
        [FL_TYPE_INT] = AR_IS_INT,           [FL_TYPE_FLOAT] = AR_IS_FLOAT,
        [FL_TYPE_DECIMAL] = AR_IS_DECIMAL,   [FL_TYPE_DATE] = AR_IS_DATE,
        [FL_TYPE_TIME] = AR_IS_TIME,         [FL_TYPE_TIMESTAMP] = AR_IS_TIMESTAMP,
        [FL_TYPE_DURATION] = AR_IS_DURATION, [FL_TYPE_STRUCT] = AR_IS_STRUCT,
        [FL_TYPE_MIXED] = AR_IS_STRING};
    const fl_type *type = column->type;
    bool is_large = column->offset_width == 8, is_text = type->kind == FL_TYPE_STRING;
    if (plain[type->kind])
        return plain[type->kind];
    if (type->item)
        return column->list_size         ? AR_IS_FIXED_LIST
               : fl_type_is(type, "map") ? AR_IS_MAP
               : is_large                ? AR_IS_LARGE_LIST
                                         : AR_IS_LIST;
    if (column->width)
        return AR_IS_FIXED_BINARY;
    if (ar_is_view(type))
        return is_text ? AR_IS_STRING_VIEW : AR_IS_BINARY_VIEW;
    if (is_large)
        return is_text ? AR_IS_LARGE_STRING : AR_IS_LARGE_BINARY;
    return is_text ? AR_IS_STRING : AR_IS_BINARY;
}

static void put_type(fl_buf *out, size_t link, const fl_column *column)
{
    const fl_type *type = column->type;
    size_t table;
    switch (kind_of(column)) {
    case AR_IS_INT:
        AR_PUT_TABLE(out, link, AR_NUMBER(type->bits), AR_NUMBER(!type->is_unsigned));
        break;
    case AR_IS_FLOAT:
    case AR_IS_DATE:
        AR_PUT_TABLE(out, link, AR_NUMBER(column->width / (type->kind == FL_TYPE_DATE ? 8 : 4)));
        break;
    case AR_IS_DECIMAL:
        AR_PUT_TABLE(out, link, AR_NUMBER(type->precision), AR_NUMBER(type->scale),
                     AR_NUMBER(8 * column->width));
        break;
    case AR_IS_TIME:
        AR_PUT_TABLE(out, link, AR_NUMBER(type->unit), AR_NUMBER(8 * column->width));
        break;
    case AR_IS_TIMESTAMP:
    case AR_IS_DURATION:
        table = AR_PUT_TABLE(out, link, AR_NUMBER(type->unit), {.is_there = type->zone != NULL});
        if (type->zone)
            ar_put_text(out, ar_link(table, 1), fl_cstr(type->zone));
        break;
    case AR_IS_FIXED_BINARY:
    case AR_IS_FIXED_LIST:
        AR_PUT_TABLE(out, link, AR_NUMBER(type->item ? column->list_size : column->width));
        break;
    default:
        ar_put_table(out, link, NULL, 0);
    }
}

static void put_pair(fl_buf *out, size_t link, const char *key, fl_str value)
{
    size_t table = AR_PUT_TABLE(out, link, AR_LINK, AR_LINK);
    ar_put_text(out, ar_link(table, 0), fl_cstr(key));
    ar_put_text(out, ar_link(table, 1), value);
}

static const char *extension_of(const fl_type *type, fl_arena *arena)
{
    return type->kind == FL_TYPE_MIXED   ? FL_JSON_EXTENSION
           : fl_type_is(type, "uuid")    ? FL_UUID_EXTENSION
           : type->item && type->feature ? fl_arena_format(arena, FL_ARRAY_EXTENSION, type->feature)
                                         : type->extension;
}

static fl_str extension_data_of(const fl_type *type, fl_arena *arena)
{
    if (!type->item || !type->feature)
        return fl_cstr(type->extension_data);
    fl_buf data = {0};
    fl_buf_char(&data, '[');
    fl_features_write_shape(type, &data);
    fl_buf_text(&data, ",\"");
    fl_type_dtype(type, &data);
    fl_buf_text(&data, "\"]");
    return fl_arena_take(arena, &data);
}

/* Where a field stands. A map's entries and their keys cannot be null. */
typedef enum { ANYWHERE, ENTRIES, KEY } field_place;

static void put_children(schema_writer *to, size_t link, const fl_column *parent,
                         field_place place);

static void put_field(schema_writer *to, size_t link, fl_str name, const fl_column *column,
                      field_place place)
{
    fl_buf *out = to->out;
    const fl_type *type = column->type;
    const char *extension = extension_of(type, &to->arena);
    bool has_dictionary = to->with_dictionaries && type->index_bits;
    size_t field = AR_PUT_TABLE(out, link, AR_LINK, AR_NUMBER(place == ANYWHERE),
                                AR_NUMBER(kind_of(column)), AR_LINK, {.is_there = has_dictionary},
                                AR_LINK, {.is_there = extension != NULL});
    ar_put_text(out, ar_link(field, AR_FIELD_NAME), name);
    put_type(out, ar_link(field, AR_FIELD_TYPE), column);
    if (has_dictionary) {
        size_t encoding =
            AR_PUT_TABLE(out, ar_link(field, AR_FIELD_DICTIONARY), AR_NUMBER(to->dictionaries),
                         AR_LINK, AR_NUMBER(type->is_ordered && type->categories.len > 0));
        AR_PUT_TABLE(out, ar_link(encoding, AR_ENCODING_INDEX), AR_NUMBER(abs(type->index_bits)),
                     AR_NUMBER(type->index_bits < 0));
        to->dictionaries++;
    }
    put_children(to, ar_link(field, AR_FIELD_CHILDREN), column, place);
    if (extension) {
        size_t pairs = ar_put_links(out, ar_link(field, AR_FIELD_METADATA), 2);
        put_pair(out, pairs, AR_EXTENSION_KEY, fl_cstr(extension));
        put_pair(out, pairs + 4, AR_EXTENSION_DATA_KEY, extension_data_of(type, &to->arena));
    }
}

static void put_children(schema_writer *to, size_t link, const fl_column *parent, field_place place)
{
    const fl_type *type = parent->type;
    size_t first = ar_put_links(to->out, link, parent->child_count);
    if (fl_type_is(type, "map"))
        put_field(to, first, FL_STR("entries"), parent->children, ENTRIES);
    else if (type->item)
        put_field(to, first, FL_STR("item"), parent->children, ANYWHERE);
    for (size_t i = 0; i < type->field_count; i++)
        put_field(to, first + 4 * i, type->fields[i].name, &parent->children[i],
                  place == ENTRIES && i == 0 ? KEY : ANYWHERE);
}

void ar_schema_write(const fl_column *root, bool with_dictionaries, fl_buf *out)
{
    schema_writer to = {out, .with_dictionaries = with_dictionaries};
    fl_buf features = {0};
    size_t header = ar_begin_message(out, AR_SCHEMA, 0);
    size_t schema = AR_PUT_TABLE(out, header, {0}, AR_LINK, AR_LINK);
    put_children(&to, ar_link(schema, AR_SCHEMA_FIELDS), root, ANYWHERE);
    fl_features_write(root->type, &features);
    put_pair(out, ar_put_links(out, ar_link(schema, AR_SCHEMA_METADATA), 1), AR_FEATURES_KEY,
             fl_buf_view(&features));
    ar_end_message(out);
    fl_buf_free(&features);
    fl_arena_free(&to.arena);
}
