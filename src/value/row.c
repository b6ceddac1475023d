#include "value/row.h"

#include "base/serial.h"
#include "value/array.h"

fl_row fl_row_copy(const fl_row *row, fl_arena *arena)
{
    fl_row copy = *row;
    copy.value = fl_value_copy(&row->value, arena);
    copy.json = fl_arena_str(arena, row->json);
    copy.cells = NULL;
    return copy;
}

static void pack_value(const fl_value *value, fl_buf *out)
{
    fl_buf_char(out, (char)value->kind);
    switch (value->kind) {
    case FL_NULL:
        break;
    case FL_BOOL:
        fl_buf_char(out, (char)value->boolean);
        break;
    case FL_INT:
    case FL_UINT:
    case FL_DOUBLE:
        fl_buf_varint(out, value->natural);
        break;
    case FL_LIST:
        fl_buf_varint(out, value->len);
        for (size_t i = 0; i < value->len; i++)
            pack_value(&value->items[i], out);
        break;
    case FL_MAP:
        fl_buf_varint(out, value->len);
        for (size_t i = 0; i < value->len; i++) {
            const char *spelling = value->members[i].spelling;
            fl_save_text(out, value->members[i].key);
            fl_save_text(out, (fl_str){spelling, spelling ? strlen(spelling) + 1 : 0});
            pack_value(&value->members[i].value, out);
        }
        break;
    default:
        fl_save_text(out, fl_is_array(value) ? fl_array_bytes(value) : fl_value_str(value));
    }
}

void fl_row_save(const fl_row *row, fl_buf *out)
{
    fl_buf_varint(out, row->number);
    fl_buf_varint(out, row->line);
    fl_buf_varint(out, row->item);
    fl_buf_varint(out, row->position);
    fl_save_text(out, row->json);
    pack_value(&row->value, out);
}

static fl_value take_value(fl_str *packed, fl_arena *arena)
{
    fl_value value = {.kind = (fl_kind)fl_take_number(packed)};
    if (value.kind == FL_BOOL) {
        value.boolean = fl_take_number(packed);
    } else if (value.kind == FL_INT || value.kind == FL_UINT || value.kind == FL_DOUBLE) {
        value.natural = fl_take_number(packed);
    } else if (value.kind == FL_LIST) {
        value.len = (uint32_t)fl_take_number(packed);
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value.len);
        for (size_t i = 0; i < value.len; i++)
            items[i] = take_value(packed, arena);
        value.items = items;
    } else if (value.kind == FL_MAP) {
        value.len = (uint32_t)fl_take_number(packed);
        fl_member *members = FL_ARENA_ARRAY(arena, fl_member, value.len);
        for (size_t i = 0; i < value.len; i++) {
            members[i].key = fl_take_piece(packed);
            fl_str spelling = fl_take_piece(packed);
            members[i].spelling = spelling.len ? spelling.ptr : NULL;
            members[i].value = take_value(packed, arena);
        }
        value.members = members;
    } else if (fl_is_array(&value)) {
        /* The saved numbers are not aligned. */
        fl_str bytes = fl_take_piece(packed);
        value.numbers = fl_arena_copy(arena, bytes.ptr, bytes.len);
        value.len = (uint32_t)(bytes.len / fl_item_width(value.kind));
    } else if (value.kind != FL_NULL) {
        fl_str text = fl_take_piece(packed);
        value.text = text.ptr;
        value.len = (uint32_t)text.len;
    }
    return value;
}

fl_row fl_row_load(fl_str *packed, fl_arena *arena)
{
    fl_row row = {0};
    row.number = fl_take_number(packed);
    row.line = fl_take_number(packed);
    row.item = fl_take_number(packed);
    row.position = fl_take_number(packed);
    row.json = fl_take_piece(packed);
    row.value = take_value(packed, arena);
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
