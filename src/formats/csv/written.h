/* The cells of a regular record, as they are written. A writer of text makes its row straight
 * from these, without values. */
#ifndef FL_FORMATS_CSV_WRITTEN_H
#define FL_FORMATS_CSV_WRITTEN_H

#include "formats/csv/cells.h"
#include "formats/csv/types.h"
#include "value/row.h"

struct fl_cells {
    fl_str record;
    const fl_schema *schema;
    const fl_str *items; /* by field; padded, and with their quotes */
    uint32_t dialect;
    bool has_escapes;
    bool keeps_empty; /* an empty cell is text, not null */
};

/* The delimiters among 64 bytes from any place. */
static inline uint64_t fl_delimiters_from(const fl_window *window, const char *start)
{
    size_t at = (size_t)(start - window->bytes.data);
    const uint64_t *word = &window->delimiters.items[at / 64];
    return word[0] >> at % 64 | word[1] << 1 << (63 - at % 64);
}

/* Finds the first `count` cells of a regular record of the window, which has that many. */
static inline void fl_find_cells(const fl_window *window, const fl_record *record, size_t count,
                                 fl_str *out)
{
    const char *start = record->text.ptr, *base = start;
    size_t found = 0, ended = FL_MIN(count, record->cells - 1);
    for (uint64_t bits = fl_delimiters_from(window, base); found < ended; bits &= bits - 1) {
        while (!bits)
            bits = fl_delimiters_from(window, base += 64);
        const char *end = base + __builtin_ctzll(bits);
        out[found++] = (fl_str){start, (size_t)(end - start)};
        start = end + 1;
    }
    if (found < count)
        out[found] = fl_str_from(record->text, (size_t)(start - record->text.ptr));
}

/* The cell without the quotes around it. Those inside are still doubled. */
static inline fl_str fl_cell_inside(uint32_t dialect, fl_str cell)
{
    size_t is_quoted = (cell.ptr[0] == '"') & (cell.len > 0) & ((dialect & FL_CSV_QUOTES) != 0);
    return (fl_str){cell.ptr + is_quoted, cell.len - 2 * is_quoted};
}

/* Its text, which may live in `arena`. */
static inline fl_str fl_cell_unquoted(uint32_t dialect, fl_str cell, bool has_escapes,
                                      fl_arena *arena)
{
    fl_str inside = fl_cell_inside(dialect, cell);
    return has_escapes && inside.len < cell.len ? fl_csv_undouble(inside, arena) : inside;
}

/* For any cell. */
void fl_cell_read_slowly(const fl_cells *cells, size_t column, fl_arena *arena, fl_member *out);

/* The text of a cell, or none if it may hold doubled quotes. */
static inline fl_str fl_cell_unless_escaped(const fl_cells *cells, size_t column)
{
    fl_str cell = cells->items[column];
    if (FL_LIKELY(cell.ptr[0] != '"'))
        return cell;
    return cells->has_escapes ? (fl_str){cell.ptr, 0} : fl_cell_inside(cells->dialect, cell);
}

/* A map of the values in some columns, or in the first `count` if `columns` is NULL. */
fl_value fl_cells_read(const fl_cells *cells, const uint32_t *columns, size_t count,
                       fl_arena *arena);

#endif
