#include "dataset/conversion.h"

fl_conversion fl_conversion_new(const fl_schema *from, const fl_schema *to, fl_arena *arena)
{
    return (fl_conversion){from, to,
                           fl_renumbering_new(from, fl_classes_join(from, &to, 1, arena), arena),
                           fl_cast_is_needless(from, to) ? NULL : fl_cast_new(to)};
}

bool fl_convert(const fl_conversion *how, fl_row *row, fl_arena *arena, fl_error *err)
{
    if (how->renumbering)
        *row = fl_row_with(row, fl_renumber(how->renumbering, row->value, arena));
    return !how->cast ||
           fl_cast_row(how->cast, (fl_cast_origin){.stored = how->from}, row, arena, err);
}

static bool says_more(const fl_type *first, const fl_type *own)
{
    if (own->labels)
        return false;
    if (first->labels)
        return own->kind == FL_TYPE_INT || own->kind == FL_TYPE_STRING;
    if (first->kind == FL_TYPE_STRING)
        return own->kind == FL_TYPE_BOOL || own->kind == FL_TYPE_INT || own->kind == FL_TYPE_FLOAT;
    return first->kind == FL_TYPE_FLOAT && first->bits == 64 && own->kind == FL_TYPE_INT;
}

const fl_type *fl_type_following(const fl_type *own, const fl_type *first, fl_arena *arena)
{
    if (!first || says_more(first, own))
        return first ? first : own;
    fl_type changed = *own;
    if (own->item)
        changed.item = fl_type_following(own->item, first->item, arena);
    fl_field_finder others = {.schema = first};
    fl_field *fields = NULL;
    for (size_t i = 0; i < own->field_count; i++) {
        const fl_type *type = fl_type_following(
            own->fields[i].type, fl_finder_field(&others, own->fields[i].name, i), arena);
        if (type != own->fields[i].type && !fields)
            changed.fields = fields =
                fl_arena_copy(arena, own->fields, own->field_count * sizeof *fields);
        if (fields)
            fields[i].type = type;
    }
    fl_finder_free(&others);
    return fields || changed.item != own->item ? fl_type_new(changed, arena) : own;
}
