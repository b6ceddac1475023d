/* How a delimited file is laid out, as its first lines show. */
#ifndef FL_FORMATS_CSV_LAYOUT_H
#define FL_FORMATS_CSV_LAYOUT_H

#include "formats/csv/cells.h"

typedef struct {
    uint32_t dialect;
    size_t width;
    fl_record header; /* the first record below any title; its size is 0 if there is none */
    size_t offset;    /* of that record */
    uint32_t lines;   /* before it */
    size_t titles;    /* lines of text before it */
    bool names_rows;  /* each row starts with a name that the header has no cell for, as in R */
    char likely_delimiter; /* of what is read as one column, if it seems to have more; else 0 */
} fl_csv_layout;

/* `delimiter` is the one to prefer, or with `only` the one to use. */
fl_csv_layout fl_csv_find_layout(fl_str sample, fl_ending ending, char delimiter, bool only,
                                 const fl_read_options *options);
/* Reads --delimiter: one character, "\t" or "tab". */
FL_MUST_USE bool fl_csv_parse_delimiter(const char *typed, char *out, fl_error *err);
/* Whether only the whole file can tell if its quotes are data. */
bool fl_csv_questions_quoting(uint32_t dialect);
/* Whether a record shows that a tab-separated file does not use quoting. `cells` are its own,
 * unless it has a flaw. */
bool fl_csv_belies_quoting(uint32_t dialect, const fl_record *record, const fl_csv_cells *cells,
                           size_t width);

#endif
