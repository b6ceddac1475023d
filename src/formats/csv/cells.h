/* Cuts and splits any record of delimited text, however odd. A cell with escapes goes to libcsv.
 * Regular records take the quicker way of text/regular.h and written.h. */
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
/* Makes each doubled quote single, in what stood between a cell's quotes. */
fl_str fl_csv_undouble(fl_str inside, fl_arena *arena);
/* Whether a quote stands inside an unquoted cell, which a program that quotes never writes. */
bool fl_csv_has_bare_quote(uint32_t dialect, fl_str record);
void fl_csv_cells_free(fl_csv_cells *cells);

#endif
