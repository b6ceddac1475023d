#include "value/serial_value.h"

#include "base/serial.h"
#include "value/array.h"

static void save_member(const fl_member *member, fl_buf *out)
{
    const char *spelling = member->spelling;
    fl_save_text(out, (fl_str){spelling, spelling ? strlen(spelling) + 1 : 0});
    fl_value_save(&member->value, out);
}

static void load_member(fl_str *saved, fl_arena *arena, fl_member *out)
{
    fl_str spelling = fl_take_piece(saved);
    out->spelling = spelling.len ? spelling.ptr : NULL;
    out->value = fl_value_load(saved, arena);
}

void fl_value_save(const fl_value *value, fl_buf *out)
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
            fl_value_save(&value->items[i], out);
        break;
    case FL_MAP:
        fl_buf_varint(out, value->len);
        for (size_t i = 0; i < value->len; i++) {
            fl_save_text(out, value->members[i].key);
            save_member(&value->members[i], out);
        }
        break;
    default:
        fl_save_text(out, fl_is_array(value) ? fl_array_bytes(value) : fl_value_str(value));
    }
}

fl_value fl_value_load(fl_str *saved, fl_arena *arena)
{
    fl_value value = {.kind = (fl_kind)fl_take_number(saved)};
    if (value.kind == FL_BOOL) {
        value.boolean = fl_take_number(saved);
    } else if (value.kind == FL_INT || value.kind == FL_UINT || value.kind == FL_DOUBLE) {
        value.natural = fl_take_number(saved);
    } else if (value.kind == FL_LIST) {
        value.len = (uint32_t)fl_take_number(saved);
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value.len);
        for (size_t i = 0; i < value.len; i++)
            items[i] = fl_value_load(saved, arena);
        value.items = items;
    } else if (value.kind == FL_MAP) {
        value.len = (uint32_t)fl_take_number(saved);
        fl_member *members = FL_ARENA_ARRAY(arena, fl_member, value.len);
        for (size_t i = 0; i < value.len; i++) {
            members[i].key = fl_take_piece(saved);
            load_member(saved, arena, &members[i]);
        }
        value.members = members;
    } else if (fl_is_array(&value)) {
        /* The saved numbers are not aligned. */
        fl_str bytes = fl_take_piece(saved);
        value.numbers = fl_arena_copy(arena, bytes.ptr, bytes.len);
        value.len = (uint32_t)(bytes.len / fl_item_width(value.kind));
    } else if (value.kind != FL_NULL) {
        fl_str text = fl_take_piece(saved);
        value.text = text.ptr;
        value.len = (uint32_t)text.len;
    }
    return value;
}
