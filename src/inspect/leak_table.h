/* The leaks that a check has found, as a table of split against split. */
#ifndef FL_INSPECT_LEAK_TABLE_H
#define FL_INSPECT_LEAK_TABLE_H

#include "inspect/check.h"

typedef struct {
    uint64_t rows;     /* of the line's split, that are like a row of the column's */
    size_t first, end; /* its findings */
} fl_leak_cell;

/* A split is held against those before it, and a fold against its own train rows. */
typedef struct {
    const char *name;
    fl_leak_cell *cells; /* for the first columns */
    size_t count;
} fl_leak_line;

typedef struct {
    FL_VEC(const char *) columns;
    FL_VEC(fl_leak_line) lines;
} fl_leak_table;

/* Of what fl_check and then fl_check_folds found, when asked for leaks alone. It lives in `arena`.
 */
fl_leak_table fl_tabulate_leaks(const fl_parts *parts, const fl_findings *findings,
                                fl_arena *arena);
/* The cell's rows, which must be some. Where their matches are in the same stream, each match comes
 * too, just before the rows that are like it. */
fl_selection fl_leak_cell_rows(const fl_findings *findings, const fl_leak_cell *cell);

#endif
