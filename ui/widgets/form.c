#include "ui/widgets/form.h"

static int draw_value(ui_area area, int x, int y, const ui_form_line *line, bool current)
{
    const char *value = line->value ? line->value : "";
    if (line->kind == UI_FORM_TICK)
        return ui_print(area, x, y, line->style, "[%c] %s", line->ticked ? 'x' : ' ', value);
    if (line->kind == UI_FORM_BUTTON)
        return ui_print(area, x, y, line->style | UI_BOLD, "[ %s ]", value);
    if (line->kind == UI_FORM_CHOICE && current)
        return ui_print(area, x, y, line->style, "‹ %s ›", value);
    return ui_put(area, x, y, line->style, fl_cstr(value));
}

void ui_form_draw(ui_area area, const ui_form_line *lines, const ui_list *list, bool focused)
{
    int label_width = 0;
    for (size_t i = 0; i < list->count; i++)
        label_width = FL_MAX(label_width, ui_text_width(fl_cstr(lines[i].label), area.width));

    for (size_t i = list->top; i < ui_list_end(list); i++) {
        int y = (int)(i - list->top);
        ui_put(area, 2, y, UI_PLAIN, fl_cstr(lines[i].label));
        int x = lines[i].label ? label_width + 4 : 2;
        x = draw_value(area, x, y, &lines[i], focused && i == list->cursor);
        ui_put(area, x + 2, y, UI_DIM, fl_cstr(lines[i].note));
        if (i == list->cursor)
            ui_draw_cursor(area, y, focused);
    }
    ui_list_more(list, area);
}
