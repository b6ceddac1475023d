/* What a cell of delimited text looks like, and the value that it has in a column of some type. */
#ifndef FL_FORMATS_CSV_TYPES_H
#define FL_FORMATS_CSV_TYPES_H

#include <endian.h>

#include "base/scan.h"
#include "value/schema.h"

/* A column's evidence is the union of these over its cells. */
enum {
    FL_CELL_INT = 1,
    FL_CELL_LONG_INT = 2, /* one that a double would round */
    FL_CELL_FLOAT = 4,
    FL_CELL_BOOL = 8,
    FL_CELL_TEXT = 16,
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
