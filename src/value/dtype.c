#include "value/dtype.h"

#include "base/number.h"

static const struct {
    const char *names;
    fl_type type;
} plain[] = {
    {"null", {.kind = FL_TYPE_NULL}},
    {"bool bool_", {.kind = FL_TYPE_BOOL}},
    {"int8", {FL_TYPE_INT, .bits = 8}},
    {"int16", {FL_TYPE_INT, .bits = 16}},
    {"int32", {FL_TYPE_INT, .bits = 32}},
    {"int64", {FL_TYPE_INT, .bits = 64}},
    {"uint8", {FL_TYPE_INT, 8, .is_unsigned = true}},
    {"uint16", {FL_TYPE_INT, 16, .is_unsigned = true}},
    {"uint32", {FL_TYPE_INT, 32, .is_unsigned = true}},
    {"uint64", {FL_TYPE_INT, 64, .is_unsigned = true}},
    {"float16", {FL_TYPE_FLOAT, .bits = 16}},
    {"float32 float", {FL_TYPE_FLOAT, .bits = 32}},
    {"float64 double", {FL_TYPE_FLOAT, .bits = 64}},
    {"string utf8", {.kind = FL_TYPE_STRING}},
    {"large_string large_utf8", {FL_TYPE_STRING, .dtype = "large_string"}},
    {"string_view", {FL_TYPE_STRING, .dtype = "string_view"}},
    {"uuid", {FL_TYPE_STRING, .dtype = "uuid"}},
    {"binary", {.kind = FL_TYPE_BINARY}},
    {"large_binary", {FL_TYPE_BINARY, .dtype = "large_binary"}},
    {"binary_view", {FL_TYPE_BINARY, .dtype = "binary_view"}},
    {"date32", {.kind = FL_TYPE_DATE}},
    {"date64", {FL_TYPE_DATE, .dtype = "date64"}},
};

/* Takes what stands between `start` and the last character, which is `end`. */
static bool inside(fl_str dtype, const char *start, char end, fl_str *out)
{
    size_t len = strlen(start);
    if (dtype.len <= len || !fl_str_starts(dtype, fl_cstr(start)) ||
        dtype.ptr[dtype.len - 1] != end)
        return false;
    *out = fl_str_slice(dtype, len, dtype.len - 1);
    return true;
}

static bool read_unit(fl_str text, fl_type *type)
{
    size_t unit = fl_str_word_index("s ms us ns", text);
    type->unit = (fl_time_unit)(unit & 3);
    return unit != FL_NONE;
}

static bool read_timestamp(fl_str rest, fl_type *type, fl_arena *arena)
{
    fl_str unit, zone;
    if (!fl_str_next(&rest, ',', &unit) || !read_unit(unit, type))
        return false;
    if (!fl_str_next(&rest, ',', &zone))
        return true;
    zone = fl_str_trim(zone);
    if (!fl_str_starts(zone, FL_STR("tz=")))
        return false;
    type->zone = zone.len > 3 ? fl_arena_str(arena, fl_str_from(zone, 3)).ptr : NULL;
    return true;
}

static bool read_decimal(fl_str rest, int64_t most_digits, fl_type *type)
{
    fl_str first, second;
    int64_t precision, scale;
    if (!fl_str_next(&rest, ',', &first) || !fl_str_next(&rest, ',', &second) ||
        !fl_parse_int(first, &precision) || !fl_parse_int(fl_str_trim(second), &scale) ||
        precision < 1 || precision > most_digits || scale < -most_digits || scale > most_digits)
        return false;
    type->precision = (int32_t)precision;
    type->scale = (int32_t)scale;
    return true;
}

static bool read_parameters(fl_str dtype, fl_type *type, fl_arena *arena)
{
    fl_str rest;
    uint64_t width;
    if (inside(dtype, "timestamp[", ']', &rest)) {
        type->kind = FL_TYPE_TIMESTAMP;
        return read_timestamp(rest, type, arena);
    }
    if (inside(dtype, "duration[", ']', &rest)) {
        type->kind = FL_TYPE_DURATION;
        return read_unit(rest, type);
    }
    if (inside(dtype, "time32[", ']', &rest) || inside(dtype, "time64[", ']', &rest)) {
        type->kind = FL_TYPE_TIME;
        return read_unit(rest, type);
    }
    type->kind = FL_TYPE_DECIMAL;
    if (inside(dtype, "decimal128(", ')', &rest))
        return read_decimal(rest, 38, type);
    type->dtype = fl_arena_str(arena, dtype).ptr;
    if (inside(dtype, "decimal256(", ')', &rest))
        return read_decimal(rest, 76, type);
    if (!inside(dtype, "fixed_size_binary[", ']', &rest) || !fl_parse_uint(rest, &width) ||
        width == 0 || width > FL_MAX_LENGTH)
        return false;
    type->kind = FL_TYPE_BINARY;
    type->length = width;
    return true;
}

const fl_type *fl_type_of_dtype(fl_str dtype, fl_arena *arena)
{
    for (size_t i = 0; i < FL_COUNT(plain); i++)
        if (fl_str_word_index(plain[i].names, dtype) != FL_NONE)
            return &plain[i].type;
    fl_type type = {0};
    return read_parameters(dtype, &type, arena) ? fl_type_new(type, arena) : NULL;
}
