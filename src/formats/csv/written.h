/* The cells of a regular record, as they are written. A writer of text makes its row straight
 * from these, without values. */
#ifndef FL_FORMATS_CSV_WRITTEN_H
#define FL_FORMATS_CSV_WRITTEN_H

#include "formats/csv/cells.h"
#include "value/row.h"

struct fl_cells {
    fl_str record;
    const fl_schema *schema;
    const fl_str *items; /* by field; padded, and with their quotes */
    uint32_t dialect;
    bool has_escapes;
    bool keeps_empty; /* an empty cell is text, not null */
};

/* Finds the first `count` cells of a regular record of the window, which has that many. */
static inline void fl_find_cells(const fl_window *window, const fl_record *record, size_t count,
                                 fl_str *out)
{
    const char *start = record->text.ptr;
    size_t at = (size_t)(start - window->bytes.data), found = 0;
    const uint64_t *word = &window->delimiters.items[at / 64];
    const char *base = start - at % 64;
    for (uint64_t bits = *word & UINT64_MAX << at % 64; found < FL_MIN(count, record->cells - 1);
         bits &= bits - 1) {
        for (; !bits; base += 64)
            bits = *++word;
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

/* A map of the values in some columns, or in the first `count` if `columns` is NULL. */
fl_value fl_cells_read(const fl_cells *cells, const uint32_t *columns, size_t count,
                       fl_arena *arena);

#endif
