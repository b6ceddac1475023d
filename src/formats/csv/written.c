#include "formats/csv/written.h"

#include <math.h>

#include "base/number.h"
#include "formats/csv/types.h"

/* Numbers with up to eight digits on each side of the point, without a loop. */
static bool read_plain_number(fl_str padded, const fl_type *type, fl_value *out)
{
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    size_t point = fl_csv_plain_number(padded), first = padded.ptr[0] == '-',
           places = padded.len - FL_MIN(point + 1, padded.len);
    if (point == 0 || point - first > 8 || places > 8)
        return false;
    int64_t digits = fl_take_digits(padded.ptr + first, point - first);
    if (places == 0 && type->kind != FL_TYPE_FLOAT) {
        *out = fl_int(first ? -digits : digits);
        return true;
    }
    if (places > 0)
        digits = digits * tens[places] + fl_take_digits(padded.ptr + point + 1, places);
    *out = fl_double(copysign((double)digits / tens[places], 0.5 - (double)first));
    return true;
}

/* False for a cell that is not spelt in the usual way. */
static bool read_plain(fl_str padded, const fl_type *type, fl_arena *arena, fl_member *out)
{
    if (type->kind == FL_TYPE_BOOL && fl_csv_is_plain_bool(padded))
        out->value = fl_bool(padded.len == 4);
    else if (type->kind == FL_TYPE_NULL || !read_plain_number(padded, type, &out->value))
        return false;
    if (out->value.kind != FL_INT) {
        char *spelling = memcpy(fl_arena_alloc(arena, FL_BLOCK), padded.ptr, FL_BLOCK);
        spelling[padded.len] = '\0';
        out->spelling = spelling;
    }
    return true;
}

fl_value fl_cells_read(const fl_cells *cells, const uint32_t *columns, size_t count,
                       fl_arena *arena)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, count);
    for (size_t i = 0; i < count; i++) {
        size_t column = columns ? columns[i] : i;
        const fl_field *field = &cells->schema->fields[column];
        fl_str cell = fl_cell_inside(cells->dialect, cells->items[column]);
        members[i] = (fl_member){field->name, fl_text(cell), NULL};
        if (cells->has_escapes && cell.len < cells->items[column].len)
            cell = fl_csv_undouble(cell, arena);
        else if (field->type->kind == FL_TYPE_STRING
                     ? cell.len > 0
                     : read_plain(cell, field->type, arena, &members[i]))
            continue;
        fl_csv_read_cell(cell, field, cells->keeps_empty, arena, &members[i]);
    }
    return fl_map(members, count);
}
