#include "ui/state/editing/marks.h"

#include <stdlib.h>

bool ui_is_marked(const ui_marks *marks, const fl_row *row)
{
    fl_row_id id = fl_id_of(row);
    size_t at = fl_intern_find(&marks->ids, (fl_str){(const char *)&id, sizeof id});
    return at != FL_NONE && marks->are_on.items[at];
}

void ui_toggle_mark(ui_marks *marks, const fl_row *row)
{
    fl_row_id id = fl_id_of(row);
    size_t at = fl_intern_add(&marks->ids, (fl_str){(const char *)&id, sizeof id});
    if (at == marks->are_on.count)
        FL_PUSH(marks->are_on, false);
    marks->are_on.items[at] = !marks->are_on.items[at];
    marks->count = marks->are_on.items[at] ? marks->count + 1 : marks->count - 1;
}

static fl_row_id id_at(const ui_marks *marks, size_t index)
{
    fl_row_id id;
    memcpy(&id, marks->ids.keys.items[index].ptr, sizeof id);
    return id;
}

void ui_unmark_items(ui_marks *marks, uint64_t number)
{
    for (size_t i = 0; marks->count > 0 && i < marks->are_on.count; i++) {
        if (marks->are_on.items[i] && id_at(marks, i).number == number &&
            id_at(marks, i).item != 0) {
            marks->are_on.items[i] = false;
            marks->count--;
        }
    }
}

ui_shown_rows *ui_marked_rows(const ui_marks *marks)
{
    ui_shown_rows *rows = ui_rows_with_ids(NULL, 0);
    for (size_t i = 0; i < marks->are_on.count; i++)
        if (marks->are_on.items[i])
            FL_PUSH(rows->ids, id_at(marks, i));
    fl_sort_row_ids(&rows->ids);
    rows->are_marked = true;
    return rows;
}

void ui_marks_free(ui_marks *marks)
{
    fl_intern_free(&marks->ids);
    free(marks->are_on.items);
    *marks = (ui_marks){0};
}
