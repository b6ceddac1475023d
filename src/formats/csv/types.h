/* What a cell of delimited text looks like, and the value that it has in a column of some type. */
#ifndef FL_FORMATS_CSV_TYPES_H
#define FL_FORMATS_CSV_TYPES_H

#include <endian.h>
#include <math.h>

#include "base/number.h"
#include "base/scan.h"
#include "value/schema.h"

/* A column's evidence is the union of these over its cells. Plans store them. */
enum {
    FL_CELL_INT = 1,
    FL_CELL_LONG_INT = 2, /* one that a double would round */
    FL_CELL_FLOAT = 4,
    FL_CELL_BOOL = 8,
    FL_CELL_TEXT = 16,
    FL_CELL_NOT_FINITE = 32,
    /* Only the rules of rules.h give the rest. */
    FL_CELL_COMMA = 64,    /* 1,5 */
    FL_CELL_GROUPED = 128, /* 1,500, where the comma could also mark thousands */
    FL_CELL_AS_TEXT = 256, /* with another kind: a sheet stores it as text */
    FL_CELL_MARKED = 512,  /* the same, but it has the marks that were asked for */
    FL_CELL_ALL = 1023,
};

/* 0 for an empty cell. `*value` is the cell as that kind. */
unsigned fl_csv_classify(fl_str cell, fl_value *value);
const fl_type *fl_csv_type(unsigned evidence);

/* A cell that does not fit a type that is still a guess stays text. */
void fl_csv_read_cell(fl_str cell, const fl_field *field, bool keeps_empty, fl_arena *arena,
                      fl_member *out);

/* The rest is for padded cells: those whose first FL_BLOCK bytes may be read, however short. */

/* For a short cell such as 12, -3 or 0.50, where its point is, or else its length. 0 for any other
 * cell, which may still be a number. */
static inline size_t fl_csv_plain_number(fl_str padded)
{
    if (padded.len - 1 >= FL_BLOCK - 1)
        return 0;
    size_t first = padded.ptr[0] == '-';
    unsigned others = (~fl_block_digits(padded.ptr) | 1U << padded.len) & ~(unsigned)first;
    size_t point = (size_t)__builtin_ctz(others);
    /* A zero leads only where it stands alone, and -0 is no integer. */
    if ((point == first) |
        ((padded.ptr[first] == '0') & ((point > first + 1) | (point == padded.len && first))))
        return 0;
    if (point == padded.len)
        return point;
    return padded.ptr[point] == '.' && point + 1 < padded.len &&
                   (size_t)__builtin_ctz(others & (others - 1)) == padded.len
               ? point
               : 0;
}

/* These two read such a number if it has up to eight digits on each side of the point. */
static inline bool fl_csv_read_plain_int(fl_str padded, int64_t *out)
{
    size_t first = padded.ptr[0] == '-', count = padded.len - first;
    if (count - 1 >= 8 || (~fl_block_digits(padded.ptr) >> first & ((1U << count) - 1)) ||
        ((padded.ptr[first] == '0') & (padded.len > 1)))
        return false;
    int64_t digits = fl_take_digits(padded.ptr + first, count);
    *out = first ? -digits : digits;
    return true;
}

FL_INLINE bool fl_csv_read_plain_double(fl_str padded, double *out)
{
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    size_t point = fl_csv_plain_number(padded), first = padded.ptr[0] == '-',
           places = padded.len - FL_MIN(point + 1, padded.len);
    if (point == 0 || point - first > 8 || places > 8)
        return false;
    int64_t digits = fl_take_digits(padded.ptr + first, point - first);
    if (places > 0)
        digits = digits * tens[places] + fl_take_digits(padded.ptr + point + 1, places);
    *out = copysign((double)digits / tens[places], 0.5 - (double)first);
    return true;
}

/* Whether it is `true` or `false`, as JSON spells them. */
static inline bool fl_csv_is_plain_bool(fl_str padded)
{
    uint64_t word;
    memcpy(&word, padded.ptr, sizeof word);
    word = le64toh(word);
    return ((padded.len == 4) & ((uint32_t)word == 0x65757274)) |         /* true */
           ((padded.len == 5) & ((word & 0xFFFFFFFFFF) == 0x65736C6166)); /* false */
}

/* What fl_csv_classify returns. */
static inline unsigned fl_csv_kind(fl_str padded)
{
    fl_value value;
    size_t point = fl_csv_plain_number(padded);
    return point                          ? (point == padded.len ? FL_CELL_INT : FL_CELL_FLOAT)
           : fl_csv_is_plain_bool(padded) ? FL_CELL_BOOL
                                          : fl_csv_classify(padded, &value);
}

#endif
