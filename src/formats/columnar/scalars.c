#include "formats/columnar/scalars.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/number.h"
#include "formats/columnar/bytes.h"

int64_t fl_ticks_a_second(fl_time_unit unit)
{
    static const int64_t ticks[] = {1, 1000, 1000000, 1000000000};
    return ticks[unit];
}

static char *put_digits(char *at, char before, int64_t number, int digits)
{
    *at = before;
    for (int i = digits; i > 0; i--, number /= 10)
        at[i] = (char)('0' + number % 10);
    return at + 1 + digits;
}

fl_value fl_moment_value(const fl_type *type, int64_t seconds, int64_t ticks, fl_arena *arena)
{
    struct tm parts;
    if (!gmtime_r(&(time_t){seconds}, &parts))
        return fl_int(seconds);
    char text[64], *at = text + 1;
    int64_t year = (int64_t)parts.tm_year + 1900,
            nanoseconds = ticks * (1000000000 / fl_ticks_a_second(type->unit));
    if (type->kind != FL_TYPE_TIME) {
        at =
            year >= 0 && year < 1000 ? put_digits(text, ' ', year, 4) : at + fl_print_int(year, at);
        at = put_digits(put_digits(at, '-', parts.tm_mon + 1, 2), '-', parts.tm_mday, 2);
    }
    if (type->kind != FL_TYPE_DATE) {
        at = put_digits(type->kind == FL_TYPE_TIME ? text : at, 'T', parts.tm_hour, 2);
        at = put_digits(put_digits(at, ':', parts.tm_min, 2), ':', parts.tm_sec, 2);
    }
    if (nanoseconds)
        at = put_digits(at, '.', nanoseconds, 9) - (nanoseconds % 1000 ? 0 : 3);
    if (type->zone)
        at = stpcpy(at, "+00:00");
    return fl_text(fl_arena_str(arena, (fl_str){text + 1, (size_t)(at - text - 1)}));
}

fl_value fl_integer_value(const fl_type *type, int64_t stored, fl_arena *arena)
{
    if (type->kind == FL_TYPE_INT && type->is_unsigned)
        return fl_uint((uint64_t)stored & UINT64_MAX >> (64 - type->bits));
    if (type->kind == FL_TYPE_INT || type->kind == FL_TYPE_DURATION)
        return fl_int(stored);
    if (type->kind == FL_TYPE_DECIMAL)
        return fl_decimal_value(
            type, (fl_str){(const char *)&(uint64_t){htole64((uint64_t)stored)}, 8}, false, arena);
    if (type->kind == FL_TYPE_DATE)
        return fl_moment_value(type, stored * FL_SECONDS_A_DAY, 0, arena);
    int64_t rate = fl_ticks_a_second(type->unit), ticks = stored % rate;
    return fl_moment_value(type, stored / rate - (ticks < 0), ticks < 0 ? ticks + rate : ticks,
                           arena);
}

static void negate(unsigned char *bytes, size_t len)
{
    for (unsigned carry = 1; len-- > 0; carry >>= 8) {
        carry += (unsigned char)~bytes[len];
        bytes[len] = (unsigned char)carry;
    }
}

fl_value fl_decimal_value(const fl_type *type, fl_str bytes, bool big_endian, fl_arena *arena)
{
    unsigned char number[FL_DECIMAL_BYTES] = {0};
    for (size_t i = 0; i < bytes.len; i++)
        number[i] = (unsigned char)bytes.ptr[big_endian ? i : bytes.len - 1 - i];
    bool negative = number[0] & 0x80, more = true;
    if (negative)
        negate(number, bytes.len);
    size_t room = 3 * FL_DECIMAL_BYTES + (size_t)abs(type->scale);
    char *end = (char *)fl_arena_alloc(arena, room) + room, *at = end;
    for (int32_t i = type->scale; i < 0; i++)
        *--at = '0';
    for (int32_t digits = 0; more || digits <= type->scale; digits++) {
        unsigned rest = 0;
        more = false;
        for (size_t i = 0; i < bytes.len; i++, rest %= 10) {
            rest = rest << 8 | number[i];
            more |= (number[i] = (unsigned char)(rest / 10)) != 0;
        }
        if (digits > 0 && digits == type->scale)
            *--at = '.';
        *--at = (char)('0' + rest);
    }
    if (negative)
        *--at = '-';
    return fl_text((fl_str){at, (size_t)(end - at)});
}

fl_value fl_float_value(fl_str bytes)
{
    uint64_t bits = fl_little_endian(bytes.ptr, bytes.len);
    if (bytes.len == 8)
        return (fl_value){.kind = FL_DOUBLE, .natural = bits};
    if (bytes.len == 4)
        return fl_double((union {
                             uint32_t bits;
                             float real;
                         }){(uint32_t)bits}
                             .real);
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = exponent == 31
                      ? (fraction ? NAN : INFINITY)
                      : ldexp(exponent ? fraction + 1024 : fraction, FL_MAX(exponent, 1) - 25);
    return fl_double(bits & 0x8000 ? -size : size);
}

fl_value fl_uuid_value(fl_str bytes, fl_arena *arena)
{
    fl_buf text = {0};
    for (size_t i = 0; i < bytes.len; i++)
        fl_buf_printf(&text, i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x",
                      (unsigned char)bytes.ptr[i]);
    return fl_text(fl_arena_take(arena, &text));
}

static bool take_one_of(fl_str *text, const char *marks)
{
    bool found = text->len > 0 && *text->ptr && strchr(marks, *text->ptr);
    *text = fl_str_from(*text, found);
    return found;
}

/* Takes up to `most` digits, and returns how many. */
static size_t take_digits(fl_str *text, size_t most, int *out)
{
    size_t count = 0;
    for (*out = 0; count < FL_MIN(text->len, most) && fl_is_digit(text->ptr[count]); count++)
        *out = *out * 10 + (text->ptr[count] - '0');
    *text = fl_str_from(*text, count);
    return count;
}

static bool take_date(fl_str *text, int64_t *seconds)
{
    bool negative = take_one_of(text, "-");
    int year, month, day;
    if (!take_digits(text, 9, &year) || !take_one_of(text, "-") || !take_digits(text, 2, &month) ||
        !take_one_of(text, "-") || !take_digits(text, 2, &day))
        return false;
    struct tm parts = {
        .tm_year = (negative ? -year : year) - 1900, .tm_mon = month - 1, .tm_mday = day};
    *seconds = timegm(&parts);
    return parts.tm_mon == month - 1 && parts.tm_mday == day;
}

/* Hours, and perhaps minutes and seconds. */
static bool take_clock(fl_str *text, int64_t *seconds)
{
    int hour, minute, second;
    if (take_digits(text, 2, &hour) != 2)
        return false;
    take_one_of(text, ":");
    take_digits(text, 2, &minute);
    take_one_of(text, ":");
    take_digits(text, 2, &second);
    *seconds = hour * 3600 + minute * 60 + second;
    return hour < 24 && minute < 60 && second < 60;
}

bool fl_moment_stored(const fl_type *type, fl_str text, int64_t *out)
{
    int64_t day = 0, clock = 0, offset = 0, rate = fl_ticks_a_second(type->unit);
    int nanoseconds = 0;
    if ((type->kind != FL_TYPE_TIME && !take_date(&text, &day)) ||
        ((type->kind == FL_TYPE_TIME || take_one_of(&text, "T ")) && !take_clock(&text, &clock)))
        return false;
    for (size_t digits = take_one_of(&text, ".") ? take_digits(&text, 9, &nanoseconds) : 9;
         digits < 9; digits++)
        nanoseconds *= 10;
    bool is_west = fl_str_starts(text, FL_STR("-"));
    if ((!take_one_of(&text, "Z") && take_one_of(&text, "+-") && !take_clock(&text, &offset)) ||
        text.len > 0)
        return false;
    int64_t seconds = day + clock + (is_west ? offset : -offset),
            ticks = nanoseconds / (1000000000 / rate), borrow = seconds < 0;
    if (type->kind == FL_TYPE_DATE) {
        *out = day / FL_SECONDS_A_DAY;
        return *out == (int32_t)*out;
    }
    return !__builtin_mul_overflow(seconds + borrow, rate, out) &&
           !__builtin_add_overflow(*out, ticks - borrow * rate, out);
}

bool fl_decimal_stored(const fl_type *type, fl_str text, size_t width, fl_buf *out)
{
    unsigned char number[FL_DECIMAL_BYTES] = {0};
    bool negative = take_one_of(&text, "-");
    size_t point = FL_MIN(fl_str_find(text, FL_STR("."), 0), text.len);
    int64_t kept = (int64_t)point + type->scale;
    for (size_t i = 0, at = 0; at < text.len || (int64_t)i < kept; i++, at++) {
        at += at == point;
        unsigned carry = at < text.len ? (unsigned)(text.ptr[at] - '0') : 0;
        if (carry > 9)
            return false;
        for (size_t k = width; (int64_t)i < kept && k-- > 0; carry >>= 8) {
            carry += number[k] * 10U;
            number[k] = (unsigned char)carry;
        }
        if (carry > 0 || number[0] >= 0x80)
            return false;
    }
    if (negative)
        negate(number, width);
    while (width-- > 0)
        fl_buf_char(out, (char)number[width]);
    return text.len > 0;
}
