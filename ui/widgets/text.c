#include "ui/widgets/text.h"

#include <stdlib.h>

static void style_from(ui_rich *rich, size_t start, ui_style style)
{
    if (style != UI_PLAIN && rich->text.len > start)
        FL_PUSH(rich->spans, (ui_span){start, rich->text.len, style});
}

void ui_rich_add(ui_rich *rich, ui_style style, fl_str text)
{
    size_t start = rich->text.len;
    fl_buf_str(&rich->text, text);
    style_from(rich, start, style);
}

void ui_rich_print(ui_rich *rich, ui_style style, const char *format, ...)
{
    size_t start = rich->text.len;
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&rich->text, format, args);
    va_end(args);
    style_from(rich, start, style);
}

ui_text ui_rich_view(const ui_rich *rich)
{
    return (ui_text){fl_buf_view(&rich->text), rich->spans.items, rich->spans.count};
}

void ui_rich_clear(ui_rich *rich)
{
    rich->text.len = 0;
    rich->spans.count = 0;
}

void ui_rich_free(ui_rich *rich)
{
    fl_buf_free(&rich->text);
    free(rich->spans.items);
    *rich = (ui_rich){0};
}

ui_line ui_wrap(fl_str text, size_t start, int width)
{
    size_t last_break = start;
    int used = 0;
    for (size_t at = start; at < text.len;) {
        if (text.ptr[at] == '\n')
            return (ui_line){start, at, at + 1};
        ui_glyph glyph = ui_glyph_at(text, at);
        bool is_wide = glyph.width > 1;
        used += glyph.width;
        if (used > width && at > start) {
            if (text.ptr[at] == ' ')
                return (ui_line){start, at, glyph.end};
            size_t end = is_wide || last_break == start ? at : last_break;
            return (ui_line){start, end, end};
        }
        if (is_wide || text.ptr[at] == ' ')
            last_break = glyph.end;
        at = glyph.end;
    }
    return (ui_line){start, text.len, text.len};
}

size_t ui_first_span_after(ui_text text, size_t offset)
{
    size_t low = 0, high = text.span_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (text.spans[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int ui_put_styled(ui_area area, int x, int y, ui_text text, size_t start, size_t end)
{
    size_t span = ui_first_span_after(text, start);
    for (size_t at = start; at < end && x < area.width;) {
        while (span < text.span_count && text.spans[span].end <= at)
            span++;
        ui_glyph glyph = ui_glyph_at(text.text, at);
        bool styled = span < text.span_count && text.spans[span].start < glyph.end;
        ui_put_glyph(area, x, y, styled ? text.spans[span].style : UI_PLAIN, text.text, at);
        x += glyph.width;
        at = glyph.end;
    }
    return x;
}

int ui_put_wrapped(ui_area area, int y, ui_style style, fl_str text)
{
    for (size_t at = 0; at < text.len && y < area.height; y++) {
        ui_line line = ui_wrap(text, at, area.width);
        bool is_cut = y == area.height - 1 && line.next < text.len;
        ui_put(area, 0, y, style, fl_str_slice(text, line.start, is_cut ? text.len : line.end));
        at = line.next;
    }
    return y;
}

int ui_wrapped_height(fl_str text, int width, int limit)
{
    int height = 0;
    for (size_t at = 0; at < text.len && height < limit; height++)
        at = ui_wrap(text, at, width).next;
    return height;
}
