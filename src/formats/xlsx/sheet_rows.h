/* Turns a sheet's XML into saved rows. A number becomes the text that Python prints for it, and a
 * date ISO 8601 text. Empty cells and rows are left out. */
#ifndef FL_FORMATS_XLSX_SHEET_ROWS_H
#define FL_FORMATS_XLSX_SHEET_ROWS_H

#include "formats/csv/rules.h"
#include "formats/xlsx/workbook.h"
#include "formats/xlsx/xml.h"

#define FL_SHEET_COLUMNS 16384 /* A to XFD */

typedef struct {
    size_t column;
    fl_cell_form form;
    fl_str text;
} fl_sheet_cell;

typedef struct {
    uint64_t line; /* its number in the sheet */
    FL_VEC(fl_sheet_cell) cells;
} fl_sheet_row;

/* What a spreadsheet shows in one way, and is read in another. */
typedef enum { FL_UNCOMPUTED, FL_PART_SHOWN, FL_MERGED, FL_HIDDEN_ROW, FL_ODDITIES } fl_oddity;

typedef struct {
    size_t column;
    uint64_t line;
} fl_cell_place;

typedef struct {
    size_t first_column, last_column; /* as the sheet states them, which may be false; or 0 */
    struct {
        uint64_t count;
        fl_cell_place first;
    } oddities[FL_ODDITIES];
    bool are_final;
} fl_sheet_facts;

/* Zero but for `book` is ready for use. */
typedef struct {
    const fl_workbook *book;
    fl_sheet_facts facts;
    fl_buf rows; /* whole ones, for the caller to take */
    uint32_t row_count;

    fl_buf cells, text;
    size_t cell_count, next_column;
    fl_cell_place at;
    uint64_t first_full_line; /* with more than one cell; merged cells above it are a title's */
    char type;
    fl_shows shows;
    bool in_cell, has_formula, is_hidden;
    fl_arena scratch;
} fl_sheet_parser;

fl_xml_handlers fl_sheet_handlers(fl_sheet_parser *parser);
void fl_sheet_parser_free(fl_sheet_parser *parser);

/* Takes a saved row off `*rows`. With `out` NULL it only passes over it. Cells borrow from the
 * rows and the workbook. */
void fl_sheet_take_row(const fl_workbook *book, fl_str *rows, fl_sheet_row *out);
/* "B12" */
fl_numeral fl_cell_place_name(fl_cell_place place);

#endif
