#include "value/row.h"

#include "base/serial.h"
#include "value/serial_value.h"

fl_row fl_row_copy(const fl_row *row, fl_arena *arena)
{
    fl_row copy = *row;
    copy.value = fl_value_copy(&row->value, arena);
    copy.json = fl_arena_str(arena, row->json);
    copy.cells = NULL;
    return copy;
}

void fl_row_save(const fl_row *row, fl_buf *out)
{
    fl_buf_varint(out, row->number);
    fl_buf_varint(out, row->line);
    fl_buf_varint(out, row->item);
    fl_buf_varint(out, row->position);
    fl_save_text(out, row->json);
    fl_value_save(&row->value, out);
}

fl_row fl_row_load(fl_str *packed, fl_arena *arena)
{
    fl_row row = {0};
    row.number = fl_take_number(packed);
    row.line = fl_take_number(packed);
    row.item = fl_take_number(packed);
    row.position = fl_take_number(packed);
    row.json = fl_take_piece(packed);
    row.value = fl_value_load(packed, arena);
    return row;
}

fl_projection fl_projection_join(fl_projection a, fl_projection b, fl_arena *arena)
{
    /* Past this many names, looking each one up costs more than decoding them all. */
    enum { MOST_NAMES = 64 };
    if (a.all || b.all || a.count + b.count > MOST_NAMES)
        return FL_ALL_FIELDS;
    fl_str *names = FL_ARENA_ARRAY(arena, fl_str, a.count + b.count);
    fl_projection both = {.names = names, .or_written = a.or_written | b.or_written};
    for (size_t i = 0; i < a.count + b.count; i++) {
        fl_str name = i < a.count ? a.names[i] : b.names[i - a.count];
        if (!fl_projection_has(&both, name))
            names[both.count++] = name;
    }
    return both;
}
