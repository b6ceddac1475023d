#include "ui/views/fields/crosstab.h"

#include "base/number.h"
#include "ui/views/absence.h"
#include "ui/views/labels.h"
#include "ui/widgets/frame.h"

enum { SHARE_WIDTH = 5, WIDEST_CELL = 18 };

void ui_crosstab_fit(ui_crosstab_view *view, const ui_crosstab_result *result)
{
    ui_list_fit(&view->lines, result->height, view->lines.height);
    ui_list_fit(&view->columns, result->width, view->columns.height);
}

void ui_crosstab_move(ui_crosstab_view *view, ui_move move)
{
    if (move == UI_LEFT || move == UI_RIGHT)
        ui_list_move(&view->columns, move == UI_LEFT ? UI_UP : UI_DOWN);
    else
        ui_list_move(&view->lines, move);
}

bool ui_crosstab_click(ui_crosstab_view *view, const ui_event *event)
{
    if (!ui_list_click(&view->lines, view->cells, event))
        return false;
    view->columns.cursor =
        view->columns.top + (size_t)((event->x - view->cells.x) / view->cell_width);
    return true;
}

void ui_crosstab_name_cell(const ui_crosstab_view *view, const ui_crosstab_result *result,
                           fl_buf *out)
{
    for (size_t side = 0; side < 2; side++) {
        const fl_margin *margin = &result->table.margins[side];
        fl_buf_printf(out, "%s%s = ", side ? " › " : "", margin->path);
        fl_margin_describe(margin, side ? view->columns.cursor : view->lines.cursor, out);
    }
}

uint64_t ui_crosstab_count(const ui_crosstab_view *view, const ui_crosstab_result *result)
{
    return result->grid[view->lines.cursor * result->width + view->columns.cursor];
}

static int widest_name(const fl_margin *margin, size_t count, int limit)
{
    fl_buf name = {0};
    int width = 0;
    for (size_t i = 0; i < count; i++, name.len = 0) {
        fl_margin_describe(margin, i, &name);
        width = FL_MAX(width, ui_text_width(fl_buf_view(&name), limit));
    }
    fl_buf_free(&name);
    return FL_MIN(width, limit);
}

static void draw_name(const fl_margin *margin, size_t place, ui_area area, bool to_right,
                      bool is_current)
{
    fl_buf text = {0};
    fl_margin_describe(margin, place, &text);
    fl_str name = fl_buf_view(&text);
    ui_style style = margin->values[place].value.kind == FL_NULL
                         ? UI_DIM
                         : ui_label_style(fl_cstr(margin->path), name);
    ui_put(area, to_right ? FL_MAX(area.width - ui_text_width(name, area.width), 0) : 0, 0,
           style | (is_current ? UI_BOLD | UI_UNDERLINE : 0), name);
    fl_buf_free(&text);
}

static void draw_count(ui_area cell, uint64_t count, uint64_t whole, ui_style style)
{
    double percent = fl_percent(count, whole);
    ui_print_right(cell, cell.width - 1 - SHARE_WIDTH, 0, style, "%s",
                   count ? fl_grouped(count).text : "·");
    if (count > 0)
        ui_print_right(cell, cell.width - 1, 0, style, percent < 0.5 ? "<1%%" : "%.0f%%", percent);
}

/* Without backgrounds, a glyph beside the count is the shade. */
static void draw_cell(ui_area cell, uint64_t count, uint64_t whole, bool has_cursor)
{
    static const char *const shades[] = {"░", "▒", "▓", "█"};
    double share = fl_percent(count, whole) / 100;
    ui_style style = count == 0 ? UI_DIM : ui_has_tints() ? ui_shade_style(share) : UI_PLAIN;
    style = has_cursor ? UI_REVERSE | UI_BOLD : style;
    ui_print(cell, 0, 0, style, "%*s", cell.width, "");
    if (count > 0 && !ui_has_tints())
        ui_put(cell, 1, 0, style, fl_cstr(shades[FL_MIN((int)(share * 4), 3)]));
    draw_count(cell, count, whole, style);
    ui_put(cell, 0, 0, style, fl_cstr(has_cursor ? ">" : ""));
}

static void draw_column(const ui_crosstab_view *view, const ui_crosstab_result *result, size_t x,
                        ui_area area, bool focused)
{
    const fl_margin *down = &result->table.margins[0], *across = &result->table.margins[1];
    bool is_current = focused && x == view->columns.cursor;
    draw_name(across, x, ui_inside(ui_take_top(&area, 1), 1, 0, area.width - 2, 1), true,
              is_current);
    for (size_t y = view->lines.top; y < ui_list_end(&view->lines); y++)
        draw_cell(ui_take_top(&area, 1), result->grid[y * result->width + x],
                  view->share == UI_OF_LINE     ? down->values[y].count
                  : view->share == UI_OF_COLUMN ? across->values[x].count
                                                : result->table.rows,
                  is_current && y == view->lines.cursor);
    draw_count(ui_take_top(&area, 1), across->values[x].count, result->table.rows, UI_DIM);
}

static void draw_table(ui_crosstab_view *view, const ui_crosstab_result *result, ui_area area,
                       bool focused)
{
    const fl_margin *down = &result->table.margins[0], *across = &result->table.margins[1];
    int total_width = (int)strlen(fl_grouped(result->table.rows).text) + SHARE_WIDTH + 3;
    uint64_t most = 0;
    for (size_t x = 0; x < result->width; x++)
        most = FL_MAX(most, across->values[x].count);
    view->cell_width = FL_MAX((int)strlen(fl_grouped(most).text) + SHARE_WIDTH + 4,
                              widest_name(across, result->width, WIDEST_CELL) + 2);
    ui_area whole = area,
            names = ui_take_left(&area,
                                 FL_MAX(widest_name(down, result->height, area.width / 4), 3) + 3);
    ui_list_fit(&view->lines, result->height, area.height - 2);
    ui_list_fit(&view->columns, result->width,
                FL_MAX((area.width - total_width) / view->cell_width, 1));
    int lines = (int)(ui_list_end(&view->lines) - view->lines.top),
        columns = (int)(ui_list_end(&view->columns) - view->columns.top);
    view->cells = ui_inside(area, 0, 1, columns * view->cell_width, lines);
    for (size_t x = view->columns.top; x < ui_list_end(&view->columns); x++)
        draw_column(view, result, x, ui_take_left(&area, view->cell_width), focused);
    ui_area totals = ui_take_left(&area, total_width);
    for (int y = 0; y < lines; y++) {
        size_t place = view->lines.top + (size_t)y;
        draw_name(down, place, ui_inside(names, 2, y + 1, names.width - 3, 1), false,
                  focused && place == view->lines.cursor);
        draw_count(ui_inside(totals, 0, y + 1, totals.width, 1), down->values[place].count,
                   result->table.rows, UI_DIM);
    }
    ui_put(names, 2, lines + 1, UI_DIM, FL_STR("all"));
    ui_print_right(totals, totals.width - 1, 0, UI_DIM, "all");
    ui_print_right(totals, totals.width - 1 - SHARE_WIDTH, lines + 1, UI_DIM, "%s",
                   fl_grouped(result->table.rows).text);
    ui_put(names, names.width - 1, 0, UI_ACCENT, fl_cstr(view->columns.top > 0 ? "‹" : ""));
    ui_put(totals, 0, 0, UI_ACCENT,
           fl_cstr(ui_list_end(&view->columns) < result->width ? "›" : ""));
    ui_list_more(&view->lines, whole);
}

void ui_crosstab_draw(ui_crosstab_view *view, const ui_query *query, ui_area pane, bool focused)
{
    static const char *const shares[] = {"each line", "each column", "all rows"};
    const ui_crosstab_args *args = query->wanted.args;
    const ui_crosstab_result *result = ui_answer(query);
    ui_area area = ui_frame(pane, focused, "%s × %s: shares of %s", args->down, args->across,
                            shares[view->share]);
    view->cells = (ui_area){0};
    if (!result)
        ui_draw_absence(area, query);
    else if (result->height == 0)
        ui_put(area, 2, 0, UI_DIM, FL_STR("no rows"));
    else
        draw_table(view, result, area, focused);
    if (result && (result->height < result->table.margins[0].count ||
                   result->width < result->table.margins[1].count))
        ui_frame_note(pane, "the commonest of %s × %s values",
                      fl_grouped(result->table.margins[0].count).text,
                      fl_grouped(result->table.margins[1].count).text);
}
