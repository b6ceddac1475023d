#include "ui/widgets/frame.h"

#include "ui/widgets/text.h"

enum { NORTH = 1, SOUTH = 2, WEST = 4, EAST = 8 };

ui_area ui_pane_top(ui_area *area, int height)
{
    ui_area pane = ui_inside(*area, 0, 0, area->width, height);
    ui_take_top(area, pane.height - 1);
    return pane;
}

ui_area ui_pane_left(ui_area *area, int width)
{
    ui_area pane = ui_inside(*area, 0, 0, width, area->height);
    ui_take_left(area, pane.width - 1);
    return pane;
}

ui_area ui_centred(ui_area area, int width, int height)
{
    return ui_inside(area, (area.width - width) / 2, (area.height - height) / 2, width, height);
}

static void add_lines(ui_area pane, int x, int y, int lines)
{
    static const char *const joints[] = {" ", "│", "│", "│", "─", "┘", "┐", "┤",
                                         "─", "└", "┌", "├", "─", "┴", "┬", "┼"};
    ui_cell *cell = ui_cell_at(pane, x, y);
    bool in_a_title = cell && !cell->lines && (cell->text[0] || cell->covered);
    if (!cell || in_a_title)
        return;
    lines |= cell->lines;
    ui_put(pane, x, y, UI_DIM, fl_cstr(joints[lines]));
    cell->lines = (uint8_t)lines;
}

static void draw_border(ui_area pane)
{
    int right = pane.width - 1, bottom = pane.height - 1;
    for (int x = 0; x <= right; x++) {
        int lines = (x > 0 ? WEST : 0) | (x < right ? EAST : 0);
        add_lines(pane, x, 0, lines);
        add_lines(pane, x, bottom, lines);
    }
    for (int y = 0; y <= bottom; y++) {
        int lines = (y > 0 ? NORTH : 0) | (y < bottom ? SOUTH : 0);
        add_lines(pane, 0, y, lines);
        add_lines(pane, right, y, lines);
    }
}

/* Of `name: what is shown`, the name gives way first. */
static void draw_title(ui_area line, ui_style style, fl_str title)
{
    enum { LEAST_NAME = 8 };
    const char *colon = memrchr(title.ptr, ':', title.len);
    fl_str tail = fl_str_from(title, colon ? (size_t)(colon - title.ptr) : title.len);
    int room = line.width - ui_text_width(tail, line.width) - 1;
    if (room < LEAST_NAME) {
        ui_print(line, 0, 0, style, " %.*s ", FL_STR_ARG(title));
        return;
    }
    int x = ui_print(ui_inside(line, 0, 0, room, 1), 0, 0, style, " %.*s",
                     FL_STR_ARG(fl_str_slice(title, 0, title.len - tail.len)));
    ui_print(line, x, 0, style, "%.*s ", FL_STR_ARG(tail));
}

ui_area ui_frame(ui_area pane, bool focused, const char *format, ...)
{
    fl_buf title = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&title, format, args);
    va_end(args);

    draw_border(pane);
    if (title.len > 0)
        draw_title(ui_inside(pane, 2, 0, pane.width - 4, 1),
                   focused ? UI_ACCENT | UI_BOLD : UI_PLAIN, fl_buf_view(&title));
    fl_buf_free(&title);
    return ui_inside(pane, 1, 1, pane.width - 2, pane.height - 2);
}

ui_area ui_popup(ui_area pane, const char *title)
{
    ui_clear(pane);
    return ui_frame(pane, true, "%s", title);
}

void ui_frame_note(ui_area pane, const char *format, ...)
{
    fl_buf note = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&note, format, args);
    va_end(args);
    ui_area border = ui_inside(pane, 2, pane.height - 1, pane.width - 4, 1);
    ui_print_right(border, border.width, 0, UI_DIM, " %s ", fl_buf_cstr(&note));
    fl_buf_free(&note);
}

void ui_frame_more(ui_area lines, bool above, bool below)
{
    ui_area border = ui_inside(ui_whole(lines), lines.x + lines.width, lines.y, 1, lines.height);
    ui_put(border, 0, 0, UI_ACCENT, fl_cstr(above ? "↑" : ""));
    ui_put(border, 0, border.height - 1, UI_ACCENT, fl_cstr(below ? "↓" : ""));
}

void ui_message_box(ui_area area, ui_style style, fl_str message)
{
    enum { MOST_LINES = 6 };
    ui_area box = ui_popup(
        ui_take_bottom(&area, ui_wrapped_height(message, area.width - 4, MOST_LINES) + 2), "");
    ui_put_wrapped(ui_inside(box, 1, 0, box.width - 2, box.height), 0, style, message);
}

void ui_bar(ui_area area, int x, int y, int width, double fraction, ui_style style)
{
    static const char *const eighths[] = {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    if (!(fraction > 0) || width <= 0)
        return;
    int left = FL_MAX(1, (int)(FL_MIN(fraction, 1.0) * width * 8));
    for (; left > 0; left -= 8)
        ui_put(area, x++, y, style, fl_cstr(eighths[FL_MIN(left, 8) - 1]));
}
