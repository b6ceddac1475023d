#include "value/serial_type.h"

#include "base/alloc.h"
#include "base/utf8.h"

/* What follows a type's names. Release 0.1 stored no details. */
enum { HAS_LABELS = 1, HAS_DETAILS = 2 };

void fl_type_save(const fl_type *type, fl_buf *out)
{
    const uint64_t numbers[] = {type->kind,
                                type->bits,
                                type->is_unsigned,
                                type->has_integers,
                                (uint32_t)type->precision,
                                (uint32_t)type->scale,
                                type->unit,
                                type->length};
    for (size_t i = 0; i < FL_COUNT(numbers); i++)
        fl_buf_varint(out, numbers[i]);
    fl_save_cstr(out, type->zone);
    fl_save_cstr(out, type->feature);
    fl_save_cstr(out, type->dtype);
    bool has_details = type->settings || type->extension || type->index_bits || type->traits;
    fl_buf_varint(out, (type->labels ? HAS_LABELS : 0U) | (has_details ? HAS_DETAILS : 0U));
    if (has_details) {
        fl_save_cstr(out, type->settings);
        fl_save_cstr(out, type->extension);
        fl_save_cstr(out, type->extension_data);
        fl_buf_varint(out, (uint8_t)type->index_bits);
        fl_buf_varint(out, type->is_ordered);
        fl_buf_varint(out, type->traits);
        fl_save_text(out, type->categories);
    }
    fl_buf_varint(out, type->label_count);
    for (size_t i = 0; type->labels && i < type->label_count; i++)
        fl_save_text(out, type->labels[i]);
    if (type->kind == FL_TYPE_LIST)
        fl_type_save(type->item, out);
    fl_buf_varint(out, type->field_count);
    for (size_t i = 0; i < type->field_count; i++) {
        fl_save_text(out, type->fields[i].name);
        fl_type_save(type->fields[i].type, out);
    }
}

static fl_str load_name(fl_loader *from, fl_arena *arena)
{
    fl_str name = fl_load_text(from);
    return fl_load_require(from, fl_utf8_valid(name)) ? fl_arena_str(arena, name) : FL_STR("");
}

static const fl_type *load_type(fl_loader *from, unsigned depth, fl_arena *arena)
{
    fl_type *type = FL_ARENA_NEW(arena, fl_type);
    fl_load_require(from, depth <= FL_MAX_DEPTH);
    type->kind = (fl_type_kind)fl_load_number(from, FL_TYPE_MIXED);
    type->bits = (uint8_t)fl_load_number(from, 64);
    type->is_unsigned = fl_load_number(from, 1);
    type->has_integers = fl_load_number(from, 1);
    type->precision = (int32_t)fl_load_number(from, UINT32_MAX);
    type->scale = (int32_t)fl_load_number(from, UINT32_MAX);
    type->unit = (fl_time_unit)fl_load_number(from, FL_NANOSECONDS);
    type->length = fl_load_number(from, FL_MAX_LENGTH);
    type->zone = fl_load_cstr(from, arena);
    type->feature = fl_load_cstr(from, arena);
    type->dtype = fl_load_cstr(from, arena);
    uint64_t follows = fl_load_number(from, HAS_LABELS | HAS_DETAILS);
    if (follows & HAS_DETAILS) {
        type->settings = fl_load_cstr(from, arena);
        type->extension = fl_load_cstr(from, arena);
        type->extension_data = fl_load_cstr(from, arena);
        type->index_bits = (int8_t)fl_load_number(from, UINT8_MAX);
        type->is_ordered = fl_load_number(from, 1);
        type->traits = (uint16_t)fl_load_number(from, UINT16_MAX);
        type->categories = fl_arena_str(arena, fl_load_text(from));
    }
    fl_str *labels = FL_ARENA_ARRAY(arena, fl_str, type->label_count = fl_load_count(from));
    for (size_t i = 0; i < type->label_count; i++)
        labels[i] = load_name(from, arena);
    type->labels = (follows & HAS_LABELS) || type->label_count ? labels : NULL;
    type->item = type->kind == FL_TYPE_LIST ? load_type(from, depth + 1, arena) : NULL;
    FL_VEC(fl_field) fields = {0};
    for (size_t left = fl_load_count(from);
         left > 0 && fl_load_require(from, type->kind == FL_TYPE_STRUCT); left--) {
        fl_str name = load_name(from, arena);
        FL_ARENA_PUSH(arena, fields, (fl_field){name, load_type(from, depth + 1, arena)});
    }
    type->fields = fields.items;
    type->field_count = fields.count;
    return type;
}

const fl_type *fl_type_load(fl_loader *from, fl_arena *arena)
{
    return load_type(from, 0, arena);
}
