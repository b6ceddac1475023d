/* The records and cells of delimited text. Plain cells are found by a vector scan, and a cell
 * with escapes goes to libcsv. */
#ifndef FL_FORMATS_CSV_CELLS_H
#define FL_FORMATS_CSV_CELLS_H

#include <csv.h>

#include "base/alloc.h"
#include "formats/text/records.h"

/* A dialect is the delimiter's byte, with any of these. */
enum {
    FL_CSV_QUOTES = 1 << 8,
    FL_CSV_ONE_COLUMN = 1 << 9, /* so a line of spaces is a row */
    FL_CSV_LITERAL = 1 << 10,   /* a line of delimiters is a row too */
};

/* A line of nothing but delimiters, as a spreadsheet saves an empty row, is a gap and a mark. */
fl_cutter fl_csv_cut;

/* Zero is ready for use. */
typedef struct {
    FL_VEC(fl_str) cells;
    size_t count; /* of the record; `cells` stops at the limit on columns */
    bool has_quoted;
    struct csv_parser parser;
    bool has_parser;
} fl_csv_cells;

/* Splits a record that has no flaw. Cells borrow from it or live in `arena`. */
void fl_csv_split(fl_csv_cells *out, uint32_t dialect, fl_str record, fl_arena *arena);
/* The same for just its first cells, with escapes left as they are. */
void fl_csv_split_start(fl_csv_cells *out, uint32_t dialect, fl_str record, size_t count);
/* Whether a quote stands inside an unquoted cell, which a program that quotes never writes. */
bool fl_csv_has_bare_quote(uint32_t dialect, fl_str record);
void fl_csv_cells_free(fl_csv_cells *cells);

/* What a cell looks like. A column's evidence is the union over its cells. */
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

#endif
