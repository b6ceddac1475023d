/* The rows around a table's data: titles, the header, and a last row of totals. */
#ifndef FL_FORMATS_CSV_HEADER_H
#define FL_FORMATS_CSV_HEADER_H

#include "formats/read_options.h"

/* How many of a file's first rows are looked at to find its header. */
#define FL_SHAPED_ROWS 64

typedef struct {
    size_t width, filled; /* cells, and those that are not empty */
    size_t words;         /* cells that could be a column's name */
    size_t years;
    uint64_t line;
    bool is_phrase; /* unlike a column's name */
} fl_row_shape;

fl_row_shape fl_shape_of(const fl_str *cells, size_t count, uint64_t line);
/* The share of the rows below `header` that are as wide as it is. */
double fl_rows_agreement(const fl_row_shape *rows, size_t count, size_t header);
/* The rows above the header. `is_usual` says that the delimiter is the one to expect. */
size_t fl_count_titles(const fl_row_shape *rows, size_t count, bool is_usual);

/* Distinct names for `width` columns, in `arena`. `header` is NULL if there is none. */
fl_str *fl_name_columns(const fl_str *header, size_t width, const fl_read_options *options,
                        fl_arena *arena);
/* Whether a last row is headed as a spreadsheet's sums are. */
bool fl_is_total(const fl_str *cells, size_t count);

#endif
