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

/* Takes the digits at the start of `*text`, and the character after them. */
static int64_t take_digits(fl_str *text, size_t *count)
{
    int64_t number = 0;
    for (*count = 0; *count < FL_MIN(text->len, 9) && fl_is_digit(text->ptr[*count]); ++*count)
        number = number * 10 + (text->ptr[*count] - '0');
    *text = fl_str_from(*text, FL_MIN(*count + 1, text->len));
    return number;
}

bool fl_moment_stored(const fl_type *type, fl_str text, int64_t *out)
{
    int parts[6] = {1970, 1, 1};
    bool negative = fl_str_starts(text, FL_STR("-"));
    size_t digits = 1;
    text = fl_str_from(text, negative);
    for (size_t i = type->kind == FL_TYPE_TIME ? 3 : 0;
         digits && i < (type->kind == FL_TYPE_DATE ? 3 : 6); i++)
        parts[i] = (int)take_digits(&text, &digits);
    if (!digits)
        return false;
    int64_t seconds = timegm(&(struct tm){.tm_year = (negative ? -parts[0] : parts[0]) - 1900,
                                          .tm_mon = parts[1] - 1,
                                          .tm_mday = parts[2],
                                          .tm_hour = parts[3],
                                          .tm_min = parts[4],
                                          .tm_sec = parts[5]});
    int64_t rate = fl_ticks_a_second(type->unit),
            ticks = text.ptr[-1] == '.' ? take_digits(&text, &digits) : 0;
    ticks = ticks * (digits == 6 ? 1000 : 1) / (1000000000 / rate);
    *out = type->kind == FL_TYPE_DATE
               ? seconds / FL_SECONDS_A_DAY
               : (int64_t)((uint64_t)seconds * (uint64_t)rate + (uint64_t)ticks);
    return true;
}

void fl_decimal_stored(fl_str text, size_t width, fl_buf *out)
{
    fl_buf_repeat(out, '\0', width);
    unsigned char *number = (unsigned char *)out->data + out->len - width;
    for (size_t i = 0; i < text.len; i++) {
        unsigned carry = (unsigned)(text.ptr[i] - '0');
        for (size_t k = width; fl_is_digit(text.ptr[i]) && k-- > 0; carry >>= 8) {
            carry += number[k] * 10U;
            number[k] = (unsigned char)carry;
        }
    }
    if (fl_str_starts(text, FL_STR("-")))
        negate(number, width);
}
