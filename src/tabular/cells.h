/* Reads an encoder's columns straight from a CSV's record, where a row has one. */
#ifndef FL_TABULAR_CELLS_H
#define FL_TABULAR_CELLS_H

#include "formats/csv/written.h"
#include "tabular/encoder.h"

/* Whether each column has its place among the cells. `*known` remembers the last that did. */
static inline bool fl_cells_suit(const fl_table_encoder *encoder, const fl_cells *cells,
                                 const fl_schema **known)
{
    const fl_schema *schema = cells->schema;
    for (size_t i = 0; schema != *known && i < encoder->columns.count; i++) {
        const fl_encoded_column *column = &encoder->columns.items[i];
        if (column->place >= schema->field_count ||
            !fl_str_eq(schema->fields[column->place].name, column->name))
            return false;
    }
    *known = schema;
    return true;
}

static inline fl_value fl_whole_row(const fl_row *row, fl_arena *arena)
{
    return row->cells ? fl_cells_read(row->cells, NULL, row->cells->schema->field_count, arena)
                      : row->value;
}

/* Gives what fl_encode_table_array would, for cells that suit the encoder. False for a row that has
 * a missing value, an unseen category or a fault, which is left to that. */
bool fl_encode_table_cells(const fl_table_encoder *encoder, const fl_cells *cells, fl_buf *scratch,
                           fl_arena *arena, fl_encoded_row *out);

typedef struct {
    fl_kind kind; /* FL_INT, FL_DOUBLE or FL_TEXT; FL_NULL for a cell that must be read slowly */
    double number;
    fl_str text;
} fl_plain_cell;

FL_INLINE fl_plain_cell fl_read_plain_cell(const fl_cells *cells, size_t place)
{
    fl_plain_cell cell = {.text = fl_cell_unless_escaped(cells, place)};
    fl_type_kind kind = cell.text.len > 0 ? cells->schema->fields[place].type->kind : FL_TYPE_NULL;
    int64_t integer;
    if (kind == FL_TYPE_STRING) {
        cell.kind = FL_TEXT;
    } else if (kind == FL_TYPE_FLOAT && fl_csv_read_plain_double(cell.text, &cell.number)) {
        cell.kind = FL_DOUBLE;
    } else if (kind == FL_TYPE_INT && fl_csv_read_plain_int(cell.text, &integer)) {
        cell.kind = FL_INT;
        cell.number = (double)integer;
    }
    return cell;
}

#endif
