#include "audit/checked_fields.h"

#include "value/roles.h"

bool fl_summary_is_single(const fl_field_summary *field)
{
    return !strstr(field->path, "[]");
}

bool fl_summary_is_row_class(const fl_field_summary *field)
{
    return fl_summary_is_single(field) && fl_summary_is_class(field);
}

bool fl_summary_is_row_text(const fl_field_summary *field)
{
    return field->type->kind == FL_TYPE_STRING && fl_summary_is_single(field) &&
           !fl_summary_is_class(field);
}

const char *fl_label_to_check(const fl_schema *schema, const fl_summaries *fields, const char *text,
                              const fl_field_summary *preferred)
{
    const char *label = NULL;
    fl_arena arena = {0};
    bool is_known = fl_guess_label_field(schema, &arena);
    fl_arena_free(&arena);
    for (size_t i = 0; !is_known && i < fields->count; i++) {
        const fl_field_summary *field = &fields->items[i];
        if (!fl_summary_is_row_class(field) || field->distinct < 2 ||
            field->distinct == field->rows || fl_str_is(fl_cstr(field->path), text))
            continue;
        label = field->path;
        is_known = field == preferred;
    }
    return label;
}
