#include "formats/csv/to_json.h"

#include <stdlib.h>

#include "formats/csv/types.h"
#include "value/json.h"

static void print_keys(fl_cells_printer *printer, const fl_schema *schema)
{
    fl_arena_reset(&printer->arena);
    printer->schema = schema;
    printer->keys.count = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        fl_buf key = {0};
        fl_buf_char(&key, i ? ',' : '{');
        fl_json_write_text(schema->fields[i].name, &key);
        fl_buf_char(&key, ':');
        size_t len = key.len;
        fl_buf_repeat(&key, ' ', FL_BLOCK);
        FL_PUSH(printer->keys, (fl_str){fl_arena_take(&printer->arena, &key).ptr, len});
    }
}

static inline void add_padded(fl_str text, fl_buf *out)
{
    char *to = fl_buf_reserve(out, text.len + FL_BLOCK);
    if (text.len <= FL_BLOCK)
        memcpy(to, text.ptr, FL_BLOCK);
    else
        memcpy(to, text.ptr, text.len);
    out->len += text.len;
}

/* Whether JSON spells the cell's value as the cell does. Up to fifteen digits read back the same,
 * so they are the shortest unless they end with a zero or need an exponent. */
static inline bool is_json(fl_str cell, const fl_type *type)
{
    if (type->kind == FL_TYPE_BOOL)
        return fl_csv_is_plain_bool(cell);
    size_t point = fl_csv_plain_number(cell);
    if (type->kind == FL_TYPE_INT || point == 0)
        return point == cell.len;
    return point < cell.len && (cell.ptr[cell.len - 1] != '0' || point + 2 == cell.len) &&
           memcmp(cell.ptr + point, ".000", 4) != 0;
}

void fl_cells_to_json(fl_cells_printer *printer, const fl_cells *cells, fl_buf *out)
{
    const fl_schema *schema = cells->schema;
    if (printer->schema != schema)
        print_keys(printer, schema);
    for (size_t i = 0; i < schema->field_count; i++) {
        const fl_type *type = schema->fields[i].type;
        fl_str cell = fl_cell_inside(cells->dialect, cells->items[i]);
        add_padded(printer->keys.items[i], out);
        if (cell.len == 0) {
            fl_buf_text(out, cells->keeps_empty ? "\"\"" : "null");
        } else if (type->kind == FL_TYPE_STRING || type->kind == FL_TYPE_NULL) {
            fl_json_write_padded(cell, cells->dialect & FL_CSV_QUOTES, out);
        } else if (is_json(cell, type)) {
            add_padded(cell, out);
        } else {
            fl_arena_reset(&printer->scratch);
            fl_json_write(&fl_cells_read(cells, &(uint32_t){(uint32_t)i}, 1, &printer->scratch)
                               .members->value,
                          out);
        }
    }
    fl_buf_char(out, '}');
}

void fl_cells_printer_free(fl_cells_printer *printer)
{
    free(printer->keys.items);
    fl_arena_free(&printer->arena);
    fl_arena_free(&printer->scratch);
}
