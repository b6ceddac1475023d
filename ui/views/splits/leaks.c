#include "ui/views/splits/leaks.h"

#include <stdio.h>

#include "base/number.h"
#include "base/utf8.h"
#include "ui/widgets/frame.h"

enum { WIDEST_NAME = 12, PAIR_HEIGHT = 3 };

const fl_leak_cell *ui_leaks_cell(ui_leaks_view *view, const ui_check_result *check)
{
    ui_list_fit(&view->lines, check->leaks.lines.count, view->lines.height);
    const fl_leak_line *line = &check->leaks.lines.items[view->lines.cursor];
    view->columns.cursor = FL_MIN(view->columns.cursor, line->count - 1);
    ui_list_fit(&view->columns, check->leaks.columns.count, view->columns.height);
    return &line->cells[view->columns.cursor];
}

void ui_leaks_follow_finding(ui_leaks_view *view, const ui_check_result *check)
{
    size_t finding = view->findings.list.cursor;
    for (size_t y = 0; y < check->leaks.lines.count; y++) {
        const fl_leak_line *line = &check->leaks.lines.items[y];
        for (size_t x = 0; x < line->count; x++) {
            if (finding >= line->cells[x].first && finding < line->cells[x].end) {
                view->lines.cursor = y;
                view->columns.cursor = x;
            }
        }
    }
}

bool ui_leaks_click(ui_leaks_view *view, const ui_event *event)
{
    if (!ui_list_click(&view->lines, view->cells, event))
        return false;
    view->columns.cursor =
        view->columns.top + (size_t)((event->x - view->cells.x) / view->cell_width);
    return true;
}

static int names_width(const fl_leak_table *table)
{
    int width = 0;
    for (size_t y = 0; y < table->lines.count; y++)
        width = FL_MAX(width, ui_text_width(fl_cstr(table->lines.items[y].name), WIDEST_NAME));
    return FL_MIN(width, WIDEST_NAME) + 1;
}

static int cell_width(const fl_leak_table *table)
{
    int width = 0;
    for (size_t x = 0; x < table->columns.count; x++)
        width = FL_MAX(width, ui_text_width(fl_cstr(table->columns.items[x]), WIDEST_NAME));
    for (size_t y = 0; y < table->lines.count; y++)
        for (size_t x = 0; x < table->lines.items[y].count; x++)
            width = FL_MAX(width,
                           (int)strlen(fl_grouped(table->lines.items[y].cells[x].rows).text) + 2);
    return FL_MIN(width, WIDEST_NAME) + 2;
}

int ui_leak_table_width(const ui_check_result *check)
{
    const fl_leak_table *table = &check->leaks;
    return FL_MAX(names_width(table) + cell_width(table) * (int)table->columns.count + 3, 20);
}

static void draw_cell(const fl_leak_cell *cell, ui_area area, bool has_cursor)
{
    if (cell->rows > 0)
        ui_print_right(area, area.width, 0, UI_WARN | UI_BOLD, "! %s", fl_grouped(cell->rows).text);
    else
        ui_print_right(area, area.width, 0, UI_GOOD, "✓");
    if (has_cursor)
        ui_draw_cursor(ui_inside(area, 1, 0, area.width - 1, 1), 0, true);
}

void ui_leaks_draw_table(ui_leaks_view *view, const ui_check_result *check, ui_area area,
                         bool focused)
{
    const fl_leak_table *table = &check->leaks;
    ui_area names = ui_take_left(&area, names_width(table)), heading = ui_take_top(&area, 1);
    int width = view->cell_width = cell_width(table);
    view->cells = area;
    view->lines.height = area.height;
    view->columns.height = FL_MAX(area.width / width, 1);
    ui_leaks_cell(view, check);
    size_t first = view->columns.top, end = ui_list_end(&view->columns);
    for (size_t x = first; x < end; x++) {
        fl_str name = fl_cstr(table->columns.items[x]);
        ui_put(ui_take_left(&heading, width), FL_MAX(width - ui_text_width(name, width), 1), 0,
               UI_DIM, name);
    }
    ui_put(names, names.width - 1, 0, UI_ACCENT, fl_cstr(first > 0 ? "‹" : ""));
    ui_put(heading, 0, 0, UI_ACCENT, fl_cstr(end < table->columns.count ? "›" : ""));
    for (size_t y = view->lines.top; y < ui_list_end(&view->lines); y++) {
        const fl_leak_line *line = &table->lines.items[y];
        ui_area cells = ui_take_top(&area, 1);
        ui_put(names, 1, (int)(y - view->lines.top) + 1, UI_PLAIN, fl_cstr(line->name));
        for (size_t x = first; x < FL_MIN(end, line->count); x++)
            draw_cell(&line->cells[x], ui_take_left(&cells, width),
                      focused && y == view->lines.cursor && x == view->columns.cursor);
    }
    ui_list_more(&view->lines, view->cells);
}

void ui_leaks_draw_findings(ui_leaks_view *view, const ui_check_result *check, ui_area area,
                            bool focused)
{
    size_t count = check->findings.findings.count;
    fl_arena arena = {0};
    ui_notice *notices = FL_ARENA_ARRAY(&arena, ui_notice, count);
    for (size_t i = 0; i < count; i++) {
        const fl_finding *found = &check->findings.findings.items[i];
        notices[i] = (ui_notice){UI_WARN, found->rows.count,
                                 fl_arena_format(&arena, "%s row%s %s of %s", found->split,
                                                 fl_plural(found->rows.count), found->meaning,
                                                 found->against)};
    }
    ui_notices_draw(&view->findings, notices, count, area, focused);
    fl_arena_free(&arena);
}

/* Both texts start a little before their first difference, from which on they are lit. */
static void draw_pair(const fl_finding *found, const ui_pair *pair, ui_area area)
{
    size_t same = 0, lead = (size_t)area.width / 3;
    while (same < FL_MIN(pair->texts[0].len, pair->texts[1].len) &&
           pair->texts[0].ptr[same] == pair->texts[1].ptr[same])
        same++;
    size_t start = fl_str_eq(pair->texts[0], pair->texts[1]) || same < lead
                       ? 0
                       : fl_utf8_valid_prefix((fl_str){pair->texts[0].ptr, same - lead});
    same = fl_utf8_valid_prefix((fl_str){pair->texts[0].ptr, same});
    int column = 0, digits = snprintf(NULL, 0, "%" PRIu64, found->rows.total);
    for (int side = 0; side < 2; side++)
        column = FL_MAX(column, ui_print(ui_inside(area, 0, side, area.width / 2, 1), 3, 0, UI_DIM,
                                         "%s row %-*" PRIu64, side ? found->against : found->split,
                                         digits, pair->numbers[side]) +
                                    2);
    for (int side = 0; side < 2; side++) {
        int x = ui_put(area, column, side, UI_DIM, fl_cstr(start ? "…" : ""));
        x = ui_put(area, x, side, UI_PLAIN, fl_str_slice(pair->texts[side], start, same));
        ui_put(area, x, side, UI_WARN, fl_str_from(pair->texts[side], same));
    }
}

void ui_leaks_draw_example(const ui_leaks_view *view, const ui_check_result *check, ui_area area)
{
    size_t cursor = view->findings.list.cursor;
    const ui_finding_pairs *examples = &check->examples[cursor];
    draw_pair(&check->findings.findings.items[cursor],
              &examples->pairs.items[view->pair % examples->pairs.count], area);
    ui_print(area, 3, 2, UI_ACCENT, "%sJ keep duplicates together",
             examples->is_in_folds ? ""
             : area.width < 70     ? "x drop the train rows   "
                                   : "x leave the matching train rows out   ");
}

void ui_leaks_draw_pairs(ui_leaks_view *view, const ui_check_result *check, ui_area pane)
{
    const fl_leak_cell *cell = ui_leaks_cell(view, check);
    const fl_finding *findings = check->findings.findings.items;
    ui_area area =
                ui_frame(pane, true, "%s against %s, on `%s`: %s pair%s",
                         findings[cell->first].split, findings[cell->first].against,
                         check->findings.field, fl_grouped(cell->rows).text, fl_plural(cell->rows)),
            whole = area;
    size_t count = 0;
    for (size_t i = cell->first; i < cell->end; i++)
        count += check->examples[i].pairs.count;
    ui_list_fit(&view->pairs, count, area.height / PAIR_HEIGHT);
    for (size_t i = cell->first, place = 0; i < cell->end; i++) {
        for (size_t k = 0; k < check->examples[i].pairs.count; k++, place++) {
            if (place < view->pairs.top || place >= ui_list_end(&view->pairs))
                continue;
            ui_area lines = ui_take_top(&area, PAIR_HEIGHT), kind = ui_take_top(&lines, 1);
            ui_put(kind, 2, 0, UI_BOLD, fl_cstr(findings[i].kind));
            draw_pair(&findings[i], &check->examples[i].pairs.items[k], lines);
            if (place == view->pairs.cursor)
                ui_draw_cursor(kind, 0, true);
        }
    }
    ui_list_more(&view->pairs, whole);
    if (count < cell->rows)
        ui_frame_note(pane, "the first %d of each kind; Enter shows all as rows", UI_PAIRS);
}
