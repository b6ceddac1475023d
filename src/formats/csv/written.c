#include "formats/csv/written.h"

void fl_cell_read_slowly(const fl_cells *cells, size_t column, fl_arena *arena, fl_member *out)
{
    fl_str cell = fl_cell_unquoted(cells->dialect, cells->items[column], cells->has_escapes, arena);
    fl_csv_read_cell(cell, &cells->schema->fields[column], cells->keeps_empty, arena, out);
}

static inline const char *spelling_of(fl_str padded, fl_arena *arena)
{
    char *spelling = memcpy(fl_arena_alloc(arena, FL_BLOCK), padded.ptr, FL_BLOCK);
    spelling[padded.len] = '\0';
    return spelling;
}

fl_value fl_cells_read(const fl_cells *cells, const uint32_t *columns, size_t count,
                       fl_arena *arena)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, count);
    for (size_t i = 0; i < count; i++) {
        size_t column = columns ? columns[i] : i;
        const fl_field *field = &cells->schema->fields[column];
        fl_str cell = fl_cell_unless_escaped(cells, column);
        fl_type_kind kind = cell.len > 0 ? field->type->kind : FL_TYPE_NULL;
        int64_t integer;
        double real;
        if (kind == FL_TYPE_STRING)
            members[i] = (fl_member){field->name, fl_text(cell), NULL};
        else if (kind == FL_TYPE_INT && fl_csv_read_plain_int(cell, &integer))
            members[i] = (fl_member){field->name, fl_int(integer), NULL};
        else if (kind == FL_TYPE_FLOAT && fl_csv_read_plain_double(cell, &real))
            members[i] = (fl_member){field->name, fl_double(real), spelling_of(cell, arena)};
        else if (kind == FL_TYPE_BOOL && fl_csv_is_plain_bool(cell))
            members[i] = (fl_member){field->name, fl_bool(cell.len == 4), spelling_of(cell, arena)};
        else
            fl_cell_read_slowly(cells, column, arena, &members[i]);
    }
    return fl_map(members, count);
}
