#include "formats/columnar/store.h"

#include <math.h>

#include "formats/columnar/bytes.h"
#include "formats/columnar/scalars.h"
#include "value/array.h"
#include "value/json.h"

size_t fl_stored_width(const fl_type *type)
{
    switch (type->kind) {
    case FL_TYPE_INT:
    case FL_TYPE_FLOAT:
        return type->bits / 8;
    case FL_TYPE_STRING:
        return fl_type_is(type, "uuid") ? FL_UUID_BYTES : 0;
    case FL_TYPE_BINARY:
        return type->length;
    case FL_TYPE_DECIMAL:
        if (fl_str_starts(fl_cstr(type->dtype), FL_STR("decimal32")))
            return 4;
        if (fl_str_starts(fl_cstr(type->dtype), FL_STR("decimal64")))
            return 8;
        return type->dtype || type->precision > 38 ? FL_DECIMAL_BYTES : FL_DECIMAL_BYTES / 2;
    case FL_TYPE_DATE:
        return type->dtype ? 8 : 4;
    case FL_TYPE_TIME:
        return type->unit > FL_MILLISECONDS ? 8 : 4;
    case FL_TYPE_TIMESTAMP:
    case FL_TYPE_DURATION:
        return 8;
    default:
        return 0;
    }
}

bool fl_stored_varies(const fl_type *type)
{
    return type->kind == FL_TYPE_MIXED ||
           ((type->kind == FL_TYPE_STRING || type->kind == FL_TYPE_BINARY) &&
            fl_stored_width(type) == 0);
}

bool fl_store_bytes(const fl_type *type, const fl_value *value, fl_buf *out)
{
    if (type->kind == FL_TYPE_MIXED)
        fl_json_write(value, out);
    else if (value->kind == FL_TEXT || value->kind == FL_BYTES)
        fl_buf_str(out, fl_value_str(value));
    else
        return false;
    return true;
}

static bool store_varying(const fl_type *type, const fl_value *value, fl_buf *out)
{
    size_t start = out->len;
    fl_buf_little(out, 0, 4);
    bool ok = fl_store_bytes(type, value, out);
    memcpy(out->data + start, &(uint32_t){htole32((uint32_t)(out->len - start - 4))}, 4);
    return ok;
}

static bool store_uuid(fl_str text, fl_buf *out)
{
    size_t start = out->len;
    for (size_t i = 0; i + 1 < text.len; i += 2) {
        i += text.ptr[i] == '-' && i + 2 < text.len;
        int high = fl_hex_digit(text.ptr[i]), low = fl_hex_digit(text.ptr[i + 1]);
        if (high < 0 || low < 0)
            return false;
        fl_buf_char(out, (char)(high << 4 | low));
    }
    return out->len - start == FL_UUID_BYTES;
}

/* Rounded to the nearest; a carry out of the fraction raises the exponent, as it should. */
static uint64_t half_of(double real)
{
    int exponent;
    double size = fabs(real);
    frexp(FL_MAX(size, 0x1p-14), &exponent);
    uint64_t bits = isnan(real)     ? 0x7E00
                    : size >= 65520 ? 0x7C00
                                    : ((uint64_t)(exponent + 13) << 10) +
                                          (uint64_t)nearbyint(ldexp(size, 11 - exponent));
    return signbit(real) ? bits | 0x8000 : bits;
}

static bool store_text(const fl_type *type, fl_str text, size_t width, fl_buf *out)
{
    int64_t stored;
    if (type->kind == FL_TYPE_STRING)
        return store_uuid(text, out);
    if (type->kind == FL_TYPE_DECIMAL)
        return fl_decimal_stored(type, text, width, out);
    if (type->kind == FL_TYPE_BINARY) {
        fl_buf_str(out, text);
        return text.len == width;
    }
    if (!fl_moment_stored(type, text, &stored))
        return false;
    bool is_date64 = type->kind == FL_TYPE_DATE && width == 8;
    fl_buf_little(out, (uint64_t)stored * (is_date64 ? 1000 * FL_SECONDS_A_DAY : 1), width);
    return true;
}

bool fl_store(const fl_type *type, const fl_value *value, fl_buf *out)
{
    size_t width = fl_stored_width(type);
    switch (type->kind) {
    case FL_TYPE_NULL:
        return false;
    case FL_TYPE_BOOL:
        fl_buf_char(out, (char)(value->kind == FL_BOOL && value->boolean));
        return value->kind == FL_BOOL;
    case FL_TYPE_INT:
    case FL_TYPE_DURATION:
        fl_buf_little(out, value->natural, width);
        return value->kind == FL_INT ? fl_type_has_room(type, value->integer)
                                     : value->kind == FL_UINT && type->is_unsigned && width == 8;
    case FL_TYPE_FLOAT:
        if (!fl_is_number(value))
            return false;
        if (width == 2)
            fl_buf_little(out, half_of(fl_value_real(value)), 2);
        else
            fl_buf_float(out, fl_value_real(value), width);
        return true;
    default:
        if (width == 0)
            return store_varying(type, value, out);
        return (value->kind == FL_TEXT || value->kind == FL_BYTES) &&
               store_text(type, fl_value_str(value), width, out);
    }
}

bool fl_holds_whole_array(const fl_type *item, const fl_value *list)
{
    if (list->kind == FL_DOUBLE_ARRAY)
        return item->kind == FL_TYPE_FLOAT && item->bits >= 32;
    return fl_is_array(list) && item->kind == FL_TYPE_INT && !item->is_unsigned &&
           item->bits >= 8 * fl_item_width(list->kind);
}

void fl_store_array(const fl_value *array, size_t width, fl_buf *out)
{
    if (BYTE_ORDER == LITTLE_ENDIAN && width == fl_item_width(array->kind)) {
        fl_buf_str(out, fl_array_bytes(array));
    } else if (array->kind == FL_DOUBLE_ARRAY) {
        for (size_t i = 0; i < array->len; i++)
            fl_buf_float(out, fl_item(array, i).real, width);
    } else {
        /* Each item is written as a whole word, whose spare bytes the next one covers. */
        fl_value numbers = *array;
        char *to = fl_buf_reserve(out, numbers.len * width + sizeof(uint64_t));
        for (size_t i = 0; i < numbers.len; i++)
            memcpy(to + i * width, &(uint64_t){htole64(fl_item(&numbers, i).natural)},
                   sizeof(uint64_t));
        out->len += numbers.len * width;
    }
}

bool fl_list_fits(const fl_type *type, const fl_value *value)
{
    if (!fl_is_list(value) || (type->length && value->len != type->length))
        return false;
    for (size_t i = 0, count = fl_type_is(type, "map") ? value->len : 0; i < count; i++) {
        fl_value entry = fl_item(value, i);
        const fl_value *key = fl_map_get(&entry, FL_STR("key"));
        if (!key || key->kind == FL_NULL)
            return false;
    }
    return true;
}

void fl_fail_to_store(fl_str field, fl_error *err)
{
    fl_error_set(err, FL_BAD_INPUT,
                 "field `%.*s` holds a value that is not of its type; JSON Lines holds any",
                 FL_STR_ARG(field));
}
