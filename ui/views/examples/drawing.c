#include "ui/views/examples/drawing.h"

#include "base/utf8.h"

#define SHOWN_FAULTS 3

void ui_drawing_clear(ui_drawing *drawing)
{
    drawing->title.len = drawing->fault_count = drawing->focus = 0;
    ui_rich_clear(&drawing->head);
    ui_rich_clear(&drawing->body);
    ui_rich_clear(&drawing->faults);
    fl_arena_reset(&drawing->arena);
}

void ui_drawing_free(ui_drawing *drawing)
{
    fl_buf_free(&drawing->title);
    ui_rich_free(&drawing->head);
    ui_rich_free(&drawing->body);
    ui_rich_free(&drawing->faults);
    fl_arena_free(&drawing->arena);
}

void ui_add_fault(ui_drawing *drawing, const char *format, ...)
{
    if (++drawing->fault_count > SHOWN_FAULTS)
        return;
    fl_buf text = {0}, line = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&text, format, args);
    va_end(args);
    fl_buf_printable(&line, fl_buf_view(&text));
    ui_rich_print(&drawing->faults, UI_BAD, "! %s\n", fl_buf_cstr(&line));
    fl_buf_free(&text);
    fl_buf_free(&line);
}

void ui_add_cut(ui_drawing *drawing)
{
    ui_rich_add(&drawing->body, UI_DIM,
                FL_STR("… v shows the values, and the field tree each part"));
}

void ui_add_bracket(ui_rich *out, ui_style style, const char *bracket)
{
    if (!ui_has_tints())
        ui_rich_add(out, style, fl_cstr(bracket));
}

void ui_add_part(ui_rich *out, ui_text text, size_t start, size_t end)
{
    for (size_t i = ui_first_span_after(text, start);
         i < text.span_count && text.spans[i].start < end; i++) {
        size_t from = FL_MAX(start, text.spans[i].start), to = FL_MIN(end, text.spans[i].end);
        ui_rich_add(out, UI_PLAIN, fl_str_slice(text.text, start, from));
        ui_rich_add(out, text.spans[i].style, fl_str_slice(text.text, from, to));
        start = to;
    }
    ui_rich_add(out, UI_PLAIN, fl_str_slice(text.text, start, end));
}

void ui_add_lit(ui_rich *out, ui_text text, size_t start, size_t end, fl_stretches differences,
                ui_style tint)
{
    size_t at = start;
    for (const fl_stretch *each = differences.items; each < differences.items + differences.count;
         each++) {
        ui_add_part(out, text, at, start + each->start);
        at = start + each->end;
        ui_add_bracket(out, UI_BOLD, "[");
        ui_rich_add(out, ui_has_tints() ? tint : UI_PLAIN,
                    fl_str_slice(text.text, start + each->start, at));
        ui_add_bracket(out, UI_BOLD, "]");
    }
    ui_add_part(out, text, at, end);
}

int ui_add_line(ui_rich *out, ui_text text, size_t *at, int width)
{
    if (*at >= text.text.len)
        return 0;
    ui_line line = ui_wrap(text.text, *at, width);
    ui_add_part(out, text, line.start, line.end);
    *at = line.next;
    return ui_text_width(fl_str_slice(text.text, line.start, line.end), width);
}

fl_str ui_start_of(fl_str text, size_t limit)
{
    while (limit > 0 && limit < text.len && fl_utf8_continues(text.ptr[limit]))
        limit--;
    return fl_str_slice(text, 0, FL_MIN(limit, text.len));
}
