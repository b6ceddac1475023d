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
    FL_CSV_ONE_COLUMN = 1 << 9,  /* so a line of spaces is a row */
    FL_CSV_LITERAL = 1 << 10,    /* a line of delimiters is a row too */
    FL_CSV_BLANK_ROWS = 1 << 11, /* and so is any line */
    FL_CSV_SPACED = 1 << 12,     /* spaces before a cell, or after its quotes, are no part of it */
    FL_CSV_SINGLE_QUOTES = 1 << 13,
    FL_CSV_BACKSLASH = 1 << 14, /* makes data of the next byte */
};

/* The byte that starts a comment. */
#define FL_CSV_COMMENT(byte) ((uint32_t)(unsigned char)(byte) << 16)
#define FL_CSV_COMMENT_OF(dialect) ((char)((dialect) >> 16))
#define FL_CSV_RARE (FL_CSV_SPACED | FL_CSV_SINGLE_QUOTES | FL_CSV_BACKSLASH | FL_CSV_COMMENT(0xFF))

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

/* What fl_csv_cut and fl_csv_split use for a dialect with any of FL_CSV_RARE. */
fl_cutter fl_csv_cut_rare;
void fl_csv_split_rare(fl_csv_cells *out, uint32_t dialect, fl_str record, fl_arena *arena);
extern const char fl_csv_bad_quote[];

#endif
