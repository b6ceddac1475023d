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

/* FL_TEXT with `*text`, or FL_INT or FL_DOUBLE with `*number`; FL_NULL if it must be read slowly.
 */
FL_INLINE fl_kind fl_read_plain_cell(const fl_cells *cells, size_t place, fl_str *text,
                                     double *number)
{
    *text = fl_cell_unless_escaped(cells, place);
    fl_type_kind kind = text->len > 0 ? cells->schema->fields[place].type->kind : FL_TYPE_NULL;
    int64_t integer;
    if (kind == FL_TYPE_STRING)
        return FL_TEXT;
    if (kind == FL_TYPE_FLOAT)
        return fl_csv_read_plain_double(*text, number) ? FL_DOUBLE : FL_NULL;
    if (kind != FL_TYPE_INT || !fl_csv_read_plain_int(*text, &integer))
        return FL_NULL;
    *number = (double)integer;
    return FL_INT;
}

#endif
