/* The rows of a sheet that have a cell, numbered from 0. The XML is parsed once, only as far as is
 * asked, and the rows wait in a spool. Threads share a sheet; each has its own cursor. */
#ifndef FL_FORMATS_XLSX_SHEET_H
#define FL_FORMATS_XLSX_SHEET_H

#include "formats/xlsx/sheet_rows.h"

typedef struct fl_sheet fl_sheet;

/* A run of rows, whose bounds depend on the file alone. */
typedef struct {
    size_t index;
    uint64_t first_row, offset;
    uint32_t rows, size; /* no rows past the sheet's end */
    float fraction;
} fl_sheet_block;

/* Borrows the workbook, and alone uses its archive from now on. NULL on failure. */
fl_sheet *fl_sheet_open(const fl_workbook *book, const fl_sheet_entry *entry, fl_error *err);
/* The block that holds this row. */
FL_MUST_USE bool fl_sheet_find(fl_sheet *sheet, uint64_t row, fl_sheet_block *out, fl_error *err);
/* Of what has been parsed so far. */
fl_sheet_facts fl_sheet_facts_now(fl_sheet *sheet);
/* Accepts NULL. */
void fl_sheet_close(fl_sheet *sheet);

/* Zero but for `sheet` is ready for use. */
typedef struct {
    fl_sheet *sheet;
    fl_sheet_row row; /* the one that was read last; it has no cells past the sheet's end */
    fl_sheet_block block;
    fl_buf bytes;
    fl_str rest;
    uint64_t next; /* the row at the start of `rest` */
} fl_sheet_cursor;

/* Reading in order is fastest. */
FL_MUST_USE bool fl_sheet_read(fl_sheet_cursor *cursor, uint64_t row, fl_error *err);
void fl_sheet_cursor_free(fl_sheet_cursor *cursor);

#endif
