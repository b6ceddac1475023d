/* Numbers to and from text, as Python writes and reads them, in any locale. */
#ifndef FL_BASE_NUMBER_H
#define FL_BASE_NUMBER_H

#include <endian.h>

#include "base/buf.h"

#define FL_EIGHT_DIGITS 100000000

/* Writes a number below FL_EIGHT_DIGITS, touches 8 bytes, and returns its end. All its digits are
 * found at once, one in each byte of a word, so its length costs no branch. With `padded` it has
 * all eight. */
static inline char *fl_put_digits(char *at, uint32_t number, bool padded)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7F0000007FU,
             twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000FU, digits = tens | (twos - 10 * tens)
                                                                                  << 8;
    unsigned zeros = padded ? 0 : (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    memcpy(at, &(uint64_t){htole64((digits | 0x3030303030303030U) >> (8 * zeros))}, 8);
    return at + 8 - zeros;
}

/* The inverse, for one to eight digits. Reads 8 bytes. */
static inline uint32_t fl_take_digits(const char *at, size_t count)
{
    uint64_t digits;
    memcpy(&digits, at, 8);
    digits = (le64toh(digits) << (64 - 8 * count)) & 0x0F0F0F0F0F0F0F0FU;
    uint64_t twos = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FFU,
             fours = (twos * 100 + (twos >> 16)) & 0x0000FFFF0000FFFFU;
    return (uint32_t)(fours * 10000 + (fours >> 32));
}

/* Room for anything that the fl_print functions write. They add no NUL and return the length. */
#define FL_NUMBER_SIZE 32

size_t fl_print_uint(uint64_t value, char *out);
size_t fl_print_int(int64_t value, char *out);
/* repr(): the shortest text that reads back the same. "1.0", "1e+16", "nan", "-inf". */
size_t fl_print_double(double value, char *out);

void fl_buf_uint(fl_buf *buf, uint64_t value);
void fl_buf_int(fl_buf *buf, int64_t value);
void fl_buf_double(fl_buf *buf, double value);

/* A count for people: fl_grouped(1234567).text is "1,234,567". It lasts to the end of the
 * expression, which suits a printf argument. */
typedef struct {
    char text[FL_NUMBER_SIZE];
} fl_numeral;

fl_numeral fl_grouped(uint64_t count);

static inline double fl_percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

/* "" for one and "s" for any other count. */
static inline const char *fl_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* What serde_json reads for the shortest text of a double: it divides the digits by a power of ten,
 * which rounds twice. */
double fl_double_as_serde_reads(double value);

/* Each takes the whole text or fails: digits, an optional "-" for an int, and no overflow. */
bool fl_parse_uint(fl_str text, uint64_t *out);
bool fl_parse_int(fl_str text, int64_t *out);
/* Decimal notation with an optional sign and exponent: "1", "-.5", "2.", "1e-3". Correctly
 * rounded; too large gives infinity. No "nan", "inf" or hexadecimal. */
bool fl_parse_double(fl_str text, double *out);

#endif
