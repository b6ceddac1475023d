#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The powers of ten that a double holds exactly. */
static const double exact_tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

size_t fl_print_uint(uint64_t value, char *out)
{
    char *at = out + (value < FL_EIGHT_DIGITS ? 0 : fl_print_uint(value / FL_EIGHT_DIGITS, out));
    return (size_t)(fl_put_digits(at, (uint32_t)(value % FL_EIGHT_DIGITS), at > out) - out);
}

size_t fl_print_int(int64_t value, char *out)
{
    if (value >= 0)
        return fl_print_uint((uint64_t)value, out);
    *out = '-';
    return 1 + fl_print_uint(0 - (uint64_t)value, out + 1);
}

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
} decimal;

static double read_back(decimal number)
{
    char text[2 * FL_NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", number.digits, number.exponent);
    return strtod(text, NULL);
}

static decimal shortest_by_trial(double value)
{
    for (int count = isnormal(value) ? 15 : 1;; count++) {
        char text[FL_NUMBER_SIZE], *at = text;
        snprintf(text, sizeof text, "%.*e", count - 1, value);
        decimal number = {0};
        for (; *at != 'e'; at++)
            if (fl_is_digit(*at))
                number.digits = number.digits * 10 + (uint64_t)(*at - '0');
        number.exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
        if (count == 17 || read_back(number) == value)
            return number;
        /* Above a power of two the doubles are twice as far apart, so the next one up may do. */
        number.digits++;
        if (read_back(number) == value)
            return number;
    }
}

/* For 2^-16 <= value < 2^53, where 128 bits hold the value and its neighbours times 10^21. */
static decimal shortest_in_integers(uint64_t mantissa, int shift)
{
    typedef unsigned __int128 wide;
    int places = FL_MIN((shift + 2) * 30103 / 100000 + 1, 21);
    wide scale = (wide)(uint64_t)exact_tens[places / 2] * (uint64_t)exact_tens[places - places / 2];
    /* In quarters of the distance to the next double. */
    shift += 2;
    wide exact = (wide)(mantissa * 4) * scale,
         below = (mantissa == (uint64_t)1 << 52 ? 1 : 2) * scale;
    wide odd = mantissa & 1; /* halfway cases read back as the even neighbour */
    uint64_t low = (uint64_t)((exact - below + odd - 1) >> shift); /* just too low */
    uint64_t high = (uint64_t)((exact + 2 * scale - odd) >> shift), unit = 1;
    for (; low / 10 < high / 10; low /= 10, high /= 10, places--)
        unit *= 10;
    uint64_t digits = (uint64_t)(exact >> shift) / unit;
    wide rest = 2 * (exact - ((wide)(digits * unit) << shift)), whole = (wide)unit << shift;
    digits += rest > whole || (rest == whole && digits % 2);
    return (decimal){FL_MIN(FL_MAX(digits, low + 1), high), -places};
}

static decimal shortest(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int shift = 1075 - (int)(bits >> 52);
    uint64_t mantissa = (bits & (((uint64_t)1 << 52) - 1)) | (uint64_t)1 << 52;
    /* Fifteen digits or fewer that read back the same are the shortest, once their zeros are gone.
     */
    int64_t millionths = value < 1e9 ? (int64_t)(value * 1e6 + 0.5) : -1;
    decimal number = (double)millionths / 1e6 == value ? (decimal){(uint64_t)millionths, -6}
                     : shift >= 0 && shift <= 67       ? shortest_in_integers(mantissa, shift)
                                                       : shortest_by_trial(value);
    for (; number.digits && number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    return number;
}

size_t fl_print_double(double value, char *out)
{
    char *at = out, digits[FL_NUMBER_SIZE];
    if (signbit(value) && !isnan(value))
        *at++ = '-';
    if (!isfinite(value))
        return (size_t)((char *)mempcpy(at, isnan(value) ? "nan" : "inf", 3) - out);
    if (fabs(value) < 1e15 && value == (double)(int64_t)value)
        return (size_t)((char *)mempcpy(at + fl_print_uint((uint64_t)fabs(value), at), ".0", 2) -
                        out);
    decimal number = shortest(fabs(value));
    int count = (int)fl_print_uint(number.digits, digits), point = count + number.exponent;
    if (point > 16 || point < -3) {
        *at++ = digits[0];
        if (count > 1)
            *at++ = '.';
        at = mempcpy(at, digits + 1, (size_t)count - 1);
        return (size_t)(at - out) + (size_t)snprintf(at, 8, "e%+03d", (point - 1) % 1000);
    }
    if (point <= 0)
        at = mempcpy(mempcpy(at, "0.000", 2 + (size_t)-point), digits, (size_t)count);
    else if (point >= count)
        at = mempcpy(mempcpy(mempcpy(at, digits, (size_t)count), "0000000000000000",
                             (size_t)(point - count)),
                     ".0", 2);
    else
        at = mempcpy(mempcpy(mempcpy(at, digits, (size_t)point), ".", 1), digits + point,
                     (size_t)(count - point));
    return (size_t)(at - out);
}

double fl_double_as_serde_reads(double value)
{
    decimal number = isnormal(value) ? shortest(fabs(value)) : (decimal){0};
    return number.exponent < 0 && -number.exponent < (int)FL_COUNT(exact_tens)
               ? copysign((double)number.digits / exact_tens[-number.exponent], value)
               : value;
}

void fl_buf_uint(fl_buf *buf, uint64_t value)
{
    size_t len = fl_print_uint(value, fl_buf_reserve(buf, FL_NUMBER_SIZE));
    buf->len += len;
}

void fl_buf_int(fl_buf *buf, int64_t value)
{
    size_t len = fl_print_int(value, fl_buf_reserve(buf, FL_NUMBER_SIZE));
    buf->len += len;
}

void fl_buf_double(fl_buf *buf, double value)
{
    size_t len = fl_print_double(value, fl_buf_reserve(buf, FL_NUMBER_SIZE));
    buf->len += len;
}

fl_numeral fl_grouped(uint64_t count)
{
    fl_numeral numeral = {0};
    char digits[FL_NUMBER_SIZE], *at = numeral.text;
    size_t len = fl_print_uint(count, digits);
    for (size_t i = 0; i < len; i++) {
        if (i > 0 && (len - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits[i];
    }
    return numeral;
}

bool fl_parse_uint(fl_str text, uint64_t *out)
{
    uint64_t value = 0;
    for (size_t i = 0; i < text.len; i++)
        if (!fl_is_digit(text.ptr[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, (uint64_t)(text.ptr[i] - '0'), &value))
            return false;
    *out = value;
    return text.len > 0;
}

bool fl_parse_int(fl_str text, int64_t *out)
{
    bool negative = text.len > 0 && text.ptr[0] == '-';
    uint64_t size;
    if (!fl_parse_uint(fl_str_from(text, negative), &size) || size > (uint64_t)INT64_MAX + negative)
        return false;
    *out = (int64_t)(negative ? 0 - size : size);
    return true;
}

/* digits / 10^places, correctly rounded, for up to 27 places. A power of ten is one of five, which
 * fits a word, times one of two. */
static double divide_exactly(uint64_t digits, int places)
{
    uint64_t fives = 1;
    for (int i = 0; i < places; i++)
        fives *= 5;
    int shift = __builtin_clzll(digits) + 63 - __builtin_clzll(fives);
    unsigned __int128 scaled = (unsigned __int128)digits << shift;
    uint64_t quotient = (uint64_t)(scaled / fives);
    /* The lowest bit is far below the double's own, and stands for any remainder. */
    return ldexp((double)(quotient | ((uint64_t)scaled != quotient * fives)), -shift - places);
}

bool fl_parse_double(fl_str text, double *out)
{
    const char *at = text.ptr, *end = at + text.len;
    bool negative = at < end && *at == '-', has_point = false;
    at += at < end && (*at == '-' || *at == '+');
    uint64_t digits = 0;
    int64_t count = 0, significant = 0, exponent = 0;
    for (; at < end && (fl_is_digit(*at) || (*at == '.' && !has_point)); at++) {
        if (*at == '.') {
            has_point = true;
        } else {
            digits = digits * 10 + (uint64_t)(*at - '0');
            significant += significant || digits;
            count++;
            exponent -= has_point;
        }
    }
    if (at < end && (*at == 'e' || *at == 'E')) {
        bool downwards = ++at < end && *at == '-';
        at += at < end && (*at == '-' || *at == '+');
        if (at == end)
            return false;
        int64_t written = 0;
        for (; at < end && fl_is_digit(*at); at++)
            written = FL_MIN(written * 10 + (*at - '0'), INT32_MAX);
        exponent += downwards ? -written : written;
    }
    if (at < end || count == 0)
        return false;
    if (significant <= 15 && exponent < (int64_t)FL_COUNT(exact_tens) &&
        exponent > -(int64_t)FL_COUNT(exact_tens)) {
        double size = exponent < 0 ? (double)digits / exact_tens[-exponent]
                                   : (double)digits * exact_tens[exponent];
        *out = negative ? -size : size;
        return true;
    }
    if (significant > 0 && significant <= 19 && exponent <= 0 && exponent >= -27) {
        *out = copysign(divide_exactly(digits, (int)-exponent), negative ? -1 : 1);
        return true;
    }
    char *copy = fl_str_dup(text);
    *out = strtod(copy, NULL);
    free(copy);
    return true;
}
