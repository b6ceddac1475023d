#include "ui/term/canvas.h"

#include <stdlib.h>
#include <wchar.h>

#include "base/alloc.h"
#include "base/utf8.h"

ui_area ui_canvas_reset(ui_canvas *canvas, int width, int height)
{
    free(canvas->cells);
    *canvas = (ui_canvas){.cells = fl_calloc((size_t)width * (size_t)height + 1, sizeof(ui_cell)),
                          .width = width,
                          .height = height,
                          .caret_x = -1,
                          .caret_y = -1};
    return (ui_area){canvas, 0, 0, width, height};
}

void ui_canvas_print(const ui_canvas *canvas, fl_buf *out)
{
    const ui_cell *cell = canvas->cells;
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++, cell++)
            if (!cell->covered)
                fl_buf_text(out, cell->text[0] ? cell->text : " ");
        while (out->len > 0 && out->data[out->len - 1] == ' ')
            out->len--;
        fl_buf_char(out, '\n');
    }
}

void ui_canvas_free(ui_canvas *canvas)
{
    free(canvas->cells);
    *canvas = (ui_canvas){0};
}

static int clamp(int value, int limit)
{
    return FL_MAX(0, FL_MIN(value, limit));
}

ui_area ui_inside(ui_area area, int x, int y, int width, int height)
{
    int left = clamp(x, area.width), top = clamp(y, area.height);
    return (ui_area){area.canvas, area.x + left, area.y + top,
                     clamp(x + width - left, area.width - left),
                     clamp(y + height - top, area.height - top)};
}

ui_area ui_take_top(ui_area *area, int height)
{
    ui_area strip = ui_inside(*area, 0, 0, area->width, height);
    *area = ui_inside(*area, 0, strip.height, area->width, area->height);
    return strip;
}

ui_area ui_take_bottom(ui_area *area, int height)
{
    ui_area strip = ui_inside(*area, 0, area->height - height, area->width, height);
    area->height -= strip.height;
    return strip;
}

ui_area ui_take_left(ui_area *area, int width)
{
    ui_area strip = ui_inside(*area, 0, 0, width, area->height);
    *area = ui_inside(*area, strip.width, 0, area->width, area->height);
    return strip;
}

ui_area ui_whole(ui_area area)
{
    return (ui_area){area.canvas, 0, 0, area.canvas->width, area.canvas->height};
}

bool ui_area_holds(ui_area area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

ui_cell *ui_cell_at(ui_area area, int x, int y)
{
    if (!ui_area_holds(area, area.x + x, area.y + y))
        return NULL;
    return &area.canvas->cells[(area.y + y) * area.canvas->width + area.x + x];
}

/* Blanks a cell, and the other half of a wide character. The canvas ends in a spare cell. */
static void erase(ui_cell *cell)
{
    if (cell->covered)
        cell[-1] = (ui_cell){0};
    if (cell[1].covered)
        cell[1] = (ui_cell){0};
    *cell = (ui_cell){0};
}

/* Terminals disagree on the width of joined emoji, and agree on their parts. */
static bool changes_emoji_width(uint32_t code, int base_width)
{
    return code == 0xFE0F || (code == 0x200D && base_width == 2);
}

/* As curses does, gives each spacing character a cell, and its combining marks the same one. */
static void fill_cells(ui_cell *cell, ui_style style, fl_str text)
{
    int width = 0;
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        uint32_t code = fl_utf8_next(text, &at);
        int advance = code < 0x80 ? 1 : wcwidth((wchar_t)code);
        if (advance > 0) {
            cell += width;
            width = advance;
            for (int i = 0; i < width; i++) {
                erase(&cell[i]);
                cell[i] = (ui_cell){.covered = i > 0, .style = style};
            }
        } else if (changes_emoji_width(code, width)) {
            continue;
        }
        size_t used = strlen(cell->text);
        if (used + at - start < sizeof cell->text)
            memcpy(cell->text + used, text.ptr + start, at - start);
    }
}

static void put_glyph(ui_area area, int x, int y, ui_style style, fl_str bytes,
                      const ui_glyph *glyph)
{
    ui_cell *cell = ui_cell_at(area, x, y);
    if (!cell || x + glyph->width > area.width)
        return;
    if (glyph->is_mark)
        style = (style & ~(ui_style)UI_ROLE_MASK) | UI_MARK;
    fill_cells(cell, style, glyph->shown[0] ? fl_cstr(glyph->shown) : bytes);
}

void ui_put_glyph(ui_area area, int x, int y, ui_style style, fl_str text, size_t at)
{
    ui_glyph glyph = ui_glyph_at(text, at);
    put_glyph(area, x, y, style, fl_str_slice(text, at, glyph.end), &glyph);
}

int ui_put(ui_area area, int x, int y, ui_style style, fl_str text)
{
    for (size_t at = 0; at < text.len && x < area.width;) {
        ui_glyph glyph = ui_glyph_at(text, at);
        int room = area.width - x - (glyph.end < text.len);
        if (glyph.width > room) {
            ui_put_glyph(area, x, y, style, FL_STR("…"), 0);
            return x + 1;
        }
        put_glyph(area, x, y, style, fl_str_slice(text, at, glyph.end), &glyph);
        x += glyph.width;
        at = glyph.end;
    }
    return x;
}

int ui_print(ui_area area, int x, int y, ui_style style, const char *format, ...)
{
    fl_buf text = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&text, format, args);
    va_end(args);
    x = ui_put(area, x, y, style, fl_buf_view(&text));
    fl_buf_free(&text);
    return x;
}

int ui_print_right(ui_area area, int end, int y, ui_style style, const char *format, ...)
{
    fl_buf text = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&text, format, args);
    va_end(args);
    int x = FL_MAX(0, end - ui_text_width(fl_buf_view(&text), end));
    ui_put(ui_inside(area, 0, 0, end, area.height), x, y, style, fl_buf_view(&text));
    fl_buf_free(&text);
    return x;
}

void ui_clear(ui_area area)
{
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            erase(ui_cell_at(area, x, y));
}

void ui_restyle(ui_area area, ui_style style)
{
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++) {
            ui_cell *cell = ui_cell_at(area, x, y);
            ui_style kept =
                style & UI_TINT_MASK ? cell->style & ~(ui_style)UI_TINT_MASK : cell->style;
            cell->style = style & UI_ROLE_MASK ? style : kept | style;
        }
    }
}

void ui_place_caret(ui_area area, int x, int y)
{
    if (!ui_cell_at(area, x, y))
        return;
    area.canvas->caret_x = area.x + x;
    area.canvas->caret_y = area.y + y;
}
