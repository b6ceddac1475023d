#include "dataset/cast_scalar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "formats/columnar/scalars.h"
#include "value/json.h"

static bool is_moment(const fl_type *type)
{
    return type && type->kind >= FL_TYPE_DATE && type->kind <= FL_TYPE_TIMESTAMP;
}

static bool to_bool(fl_value *value)
{
    size_t word =
        value->kind == FL_TEXT ? fl_str_word_index("false true 0 1", fl_value_str(value)) : FL_NONE;
    if (word == FL_NONE && value->kind != FL_BOOL && !fl_is_number(value))
        return false;
    *value = fl_bool(word == FL_NONE ? fl_value_real(value) != 0 : word % 2);
    return true;
}

static bool to_integer(const fl_type *stored, const fl_type *to, fl_value *value)
{
    int64_t integer;
    uint64_t natural;
    if (value->kind == FL_BOOL) {
        *value = fl_int(value->boolean);
    } else if (value->kind == FL_DOUBLE) {
        double real = value->real;
        if (real != trunc(real) || real < -0x1p63 || real >= 0x1p64)
            return false;
        *value = real < 0 ? fl_int((int64_t)real) : fl_uint((uint64_t)real);
    } else if (value->kind == FL_TEXT) {
        fl_str text = fl_value_str(value);
        if (is_moment(stored) ? fl_moment_stored(stored, text, &integer)
                              : fl_parse_int(text, &integer))
            *value = fl_int(integer);
        else if (fl_parse_uint(text, &natural))
            *value = fl_uint(natural);
    }
    return value->kind == FL_UINT ? to->is_unsigned && to->bits == 64
                                  : value->kind == FL_INT && fl_type_has_room(to, value->integer);
}

static double nearest_half(double real)
{
    int exponent;
    frexp(real, &exponent);
    double step = ldexp(1, FL_MAX(exponent - 11, -24)), half = rint(real / step) * step;
    return fabs(half) > 65504 ? copysign(INFINITY, real) : half;
}

static bool parse_float(fl_str text, double *out)
{
    size_t word = fl_str_word_index("nan inf infinity -inf -infinity", text);
    *out = word == 0 ? NAN : word <= 2 ? INFINITY : -INFINITY;
    return word != FL_NONE || fl_parse_double(text, out);
}

static bool to_float(const fl_type *to, fl_value *value)
{
    double real;
    if (value->kind == FL_BOOL || fl_is_number(value))
        real = fl_value_real(value);
    else if (value->kind != FL_TEXT || !parse_float(fl_value_str(value), &real))
        return false;
    *value = fl_double(to->bits == 64 || !isfinite(real) ? real
                       : to->bits == 32                  ? (double)(float)real
                                                         : nearest_half(real));
    return true;
}

/* Arrow's spelling: the fewest digits, no ".0", and an exponent outside 1e-6 to 1e10. */
static void print_float(double real, bool is_single, fl_buf *out)
{
    char text[FL_NUMBER_SIZE];
    int decimals = 0;
    for (double back = NAN; decimals < 17; decimals++) {
        int len = snprintf(text, sizeof text, "%.*e", decimals, real);
        if (fl_parse_double((fl_str){text, (size_t)len}, &back) &&
            (is_single ? (double)(float)back : back) == real)
            break;
    }
    const char *mark = strchr(text, 'e');
    int exponent = (int)strtol(mark + 1, NULL, 10);
    if (exponent < -6 || exponent >= 10)
        fl_buf_printf(out, "%.*se%+d", (int)(mark - text), text, exponent);
    else
        fl_buf_printf(out, "%.*f", FL_MAX(decimals - exponent, 0), strtod(text, NULL));
}

/* An object becomes its JSON. */
static bool to_text(const fl_type *stored, fl_value *value, fl_arena *arena)
{
    if (value->kind == FL_TEXT || value->kind == FL_BYTES || value->kind == FL_LIST)
        return value->kind == FL_TEXT;
    fl_buf text = {0};
    if (value->kind != FL_DOUBLE)
        fl_json_write(value, &text);
    else if (isfinite(value->real))
        print_float(value->real, stored && stored->bits == 32, &text);
    else
        fl_buf_double(&text, value->real);
    *value = fl_text(fl_arena_take(arena, &text));
    return true;
}

/* Keeps the old text if it is the same, so that the row keeps its written form. */
static bool respell(fl_value *value, fl_value spelt)
{
    if (value->kind != FL_TEXT || spelt.kind != FL_TEXT ||
        !fl_str_eq(fl_value_str(value), fl_value_str(&spelt)))
        *value = spelt;
    return true;
}

static bool to_decimal(const fl_type *to, fl_value *value, fl_arena *arena)
{
    fl_buf text = {0}, bytes = {0};
    if (value->kind == FL_DOUBLE)
        fl_buf_printf(&text, "%.*f", FL_MIN(FL_MAX(to->scale, 0), 80), value->real);
    else
        fl_value_print(value, &text);
    bool ok = fl_decimal_stored(to, fl_buf_view(&text), FL_DECIMAL_BYTES, &bytes) &&
              respell(value, fl_decimal_value(to, fl_buf_view(&bytes), false, arena));
    fl_buf_free(&text);
    fl_buf_free(&bytes);
    return ok;
}

/* Whether a time has a fraction of a second that the unit cannot hold. */
static bool is_finer_than(fl_time_unit unit, fl_str text)
{
    size_t point = fl_str_find(text, FL_STR("."), 0), kept = 3 * (size_t)unit;
    if (point == FL_NONE)
        return false;
    for (size_t at = point + 1; at < text.len && fl_is_digit(text.ptr[at]); at++)
        if (at > point + kept && text.ptr[at] != '0')
            return true;
    return false;
}

/* An integer counts the type's units, or for date64 milliseconds. */
static bool to_moment(const fl_type *to, fl_value *value, fl_arena *arena)
{
    int64_t count;
    if (value->kind == FL_TEXT && fl_moment_stored(to, fl_value_str(value), &count))
        return (to->kind == FL_TYPE_DATE || !is_finer_than(to->unit, fl_value_str(value))) &&
               respell(value, fl_integer_value(to, count, arena));
    fl_value number = *value;
    if (value->kind == FL_BOOL || !to_integer(NULL, &fl_type_int64, &number))
        return false;
    count = number.integer / (fl_type_is(to, "date64") ? 1000 * FL_SECONDS_A_DAY : 1);
    return (to->kind != FL_TYPE_DATE || count == (int32_t)count) &&
           respell(value, fl_integer_value(to, count, arena));
}

static bool to_duration(const fl_type *stored, const fl_type *to, fl_value *value)
{
    if (!to_integer(NULL, &fl_type_int64, value))
        return false;
    if (!stored || stored->kind != FL_TYPE_DURATION)
        return true;
    int64_t had = fl_ticks_a_second(stored->unit), wanted = fl_ticks_a_second(to->unit);
    if (wanted >= had)
        return !__builtin_mul_overflow(value->integer, wanted / had, &value->integer);
    bool is_whole = value->integer % (had / wanted) == 0;
    value->integer /= had / wanted;
    return is_whole;
}

bool fl_cast_scalar(const fl_type *stored, const fl_type *to, fl_value *value, fl_arena *arena)
{
    switch (to->kind) {
    case FL_TYPE_BOOL:
        return to_bool(value);
    case FL_TYPE_INT:
        return to_integer(stored, to, value);
    case FL_TYPE_FLOAT:
        return to_float(to, value);
    case FL_TYPE_STRING:
        return to_text(stored, value, arena);
    case FL_TYPE_BINARY:
        return value->kind == FL_TEXT || value->kind == FL_BYTES;
    case FL_TYPE_DECIMAL:
        return to_decimal(to, value, arena);
    case FL_TYPE_DURATION:
        return to_duration(stored, to, value);
    default:
        return is_moment(to) && to_moment(to, value, arena);
    }
}
