#include "ui/views/rows/columns.h"

#include <stdlib.h>

ui_column_choice ui_column_choice_of(const ui_columns *columns, fl_str name)
{
    size_t known = columns->choices.count ? fl_intern_find(&columns->names, name) : FL_NONE;
    return known == FL_NONE ? (ui_column_choice){0} : columns->choices.items[known];
}

ui_column_choice *ui_column_choose(ui_columns *columns, fl_str name)
{
    size_t number = fl_intern_add(&columns->names, name);
    if (number == columns->choices.count)
        FL_PUSH(columns->choices, (ui_column_choice){0});
    return &columns->choices.items[number];
}

void ui_columns_unhide(ui_columns *columns)
{
    for (size_t i = 0; i < columns->choices.count; i++)
        columns->choices.items[i].is_hidden = false;
}

static void add_shown(ui_columns *columns, const fl_schema *schema, bool frozen)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        ui_column_choice choice = ui_column_choice_of(columns, schema->fields[i].name);
        if (!choice.is_hidden && choice.is_frozen == frozen)
            FL_PUSH(columns->order, i);
    }
}

void ui_columns_arrange(ui_columns *columns, const fl_schema *schema)
{
    columns->order.count = 0;
    add_shown(columns, schema, true);
    columns->frozen = columns->order.count;
    add_shown(columns, schema, false);
    /* A step may leave none but hidden ones, and the table is never blank. */
    if (columns->order.count == 0 && schema->field_count > 0)
        FL_PUSH(columns->order, 0);
    columns->hidden = schema->field_count - columns->order.count;
}

size_t ui_columns_place(const ui_columns *columns, size_t field)
{
    for (size_t place = 0; place < columns->order.count; place++)
        if (place < columns->frozen ? columns->order.items[place] == field
                                    : columns->order.items[place] >= field)
            return place;
    return columns->order.count - (columns->order.count > 0);
}

void ui_columns_free(ui_columns *columns)
{
    fl_intern_free(&columns->names);
    free(columns->choices.items);
    free(columns->order.items);
}
