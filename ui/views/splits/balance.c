#include "ui/views/splits/balance.h"

#include <limits.h>

#include "base/number.h"
#include "ui/views/labels.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

enum { ROUNDED_LABEL = 5, NARROWEST_LABEL = 7, WIDEST_LABEL = 24, LEAST_BAR = 8, WIDEST_BAR = 60 };

typedef struct {
    int name, rows, share, groups, labels, tokens; /* where each column ends */
    size_t label_count;
    int label_width;
    int bar, bar_width;
    bool has_bar_below; /* on a line of its own */
} columns;

/* As wide as the longest label, if then all fit. */
static int label_width(const fl_balance *balance, int room)
{
    int wanted = 0, share = room / (int)FL_MAX(balance->label_count, 1);
    for (size_t i = 0; share > NARROWEST_LABEL && i < balance->label_count; i++)
        wanted = FL_MAX(wanted, ui_text_width(fl_cstr(balance->labels[i]), WIDEST_LABEL) + 3);
    return FL_MAX(FL_MIN(FL_MIN(wanted, WIDEST_LABEL), share), NARROWEST_LABEL);
}

static int column_width(uint64_t most, int least)
{
    return 1 + FL_MAX((int)strlen(fl_grouped(most).text), least);
}

/* Short of width, the bar goes below the figures; short of height too, those are rounded. */
static columns place_columns(const fl_balance *balance, int width, int height)
{
    const fl_balance_line *all = balance->lines.items;
    columns at = {.name = 10};
    uint64_t most = 0;
    for (size_t i = 0; i < balance->lines.count; i++) {
        at.name = FL_MAX(at.name, FL_MIN(ui_text_width(fl_cstr(all[i].name), width) + 2, 18));
        most = FL_MAX(most, all[i].rows);
    }
    at.rows = at.name + column_width(most, 4);
    at.share = at.rows + 7;
    at.groups = at.share + (all->groups ? column_width(all->groups, 6) : 0);
    int tokens = all->tokens ? 1 + column_width(all->tokens, 6) : 0, room = width - at.groups;
    int beside_bar = room - tokens - LEAST_BAR - 2, labels = (int)balance->label_count;
    bool is_tight = labels > 0 && NARROWEST_LABEL * labels > beside_bar;
    at.has_bar_below = labels > 0 && label_width(balance, INT_MAX) * labels > beside_bar &&
                       2 * balance->lines.count <= (size_t)FL_MAX(height, 0);
    room -= at.has_bar_below || balance->label_count == 0 ? 0 : LEAST_BAR + 2;
    at.label_width =
        is_tight && !at.has_bar_below ? ROUNDED_LABEL : label_width(balance, room - tokens);
    at.label_count = FL_MIN(balance->label_count, (size_t)(FL_MAX(room, 0) / at.label_width));
    at.labels = at.groups + at.label_width * (int)at.label_count;
    at.tokens = tokens && at.labels + tokens <= at.groups + room ? at.labels + tokens : 0;
    at.bar = at.has_bar_below ? at.name + 1 : FL_MAX(at.labels, at.tokens) + 1;
    at.bar_width = FL_MIN(width - at.bar - 1, WIDEST_BAR);
    return at;
}

bool ui_balance_fits(const fl_balance *balance, int width)
{
    return place_columns(balance, width, 0).label_width > ROUNDED_LABEL;
}

/* Where colours cannot tell the labels apart, patterns do. */
static fl_str pattern_of(size_t label)
{
    static const char *const patterns[] = {"█", "░", "▓", "▒"};
    if (ui_has_tints())
        return fl_cstr(label < UI_CLASSES ? "▇" : "▒");
    return fl_cstr(patterns[label % FL_COUNT(patterns)]);
}

static ui_style style_of(const fl_balance *balance, size_t label)
{
    return ui_label_style(fl_cstr(balance->field), fl_cstr(balance->labels[label]));
}

/* A label that has any rows gets a column, while there are columns. The rare ones are dots. */
static void draw_stack(const fl_balance *balance, const fl_balance_line *line, ui_area bar)
{
    int x = 0, to_come = 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < balance->label_count; i++)
        to_come += line->labels[i] > 0;
    for (size_t i = 0; i < balance->label_count; i++) {
        if (line->labels[i] == 0)
            continue;
        sum += line->labels[i];
        int end = (int)(fl_percent(sum, line->rows) / 100 * bar.width + 0.5);
        if (to_come-- <= bar.width / 2)
            end = FL_MAX(FL_MIN(end, bar.width - to_come), x + 1);
        while (x < FL_MIN(end, bar.width))
            ui_put(bar, x++, 0, style_of(balance, i), pattern_of(i));
    }
    while (sum > 0 && x < bar.width)
        ui_put(bar, x++, 0, UI_DIM, FL_STR("·"));
}

static void draw_line(const fl_balance *balance, const fl_balance_line *line, columns at,
                      ui_area area)
{
    ui_put(ui_inside(area, 0, 0, at.name, 1), line->fold < 0 ? 1 : 3, 0,
           line->fold < 0 ? UI_BOLD : UI_PLAIN, fl_cstr(line->name));
    ui_print_right(area, at.rows, 0, UI_NUMBER, "%s", fl_grouped(line->rows).text);
    if (line->is_own && !line->has_labels) {
        ui_put(area, at.rows + 2, 0, UI_DIM, FL_STR("the source's own"));
        return;
    }
    if (line->is_own)
        ui_print_right(area, at.share, 0, UI_DIM, "own");
    else
        ui_print_right(area, at.share, 0, UI_PLAIN, "%.1f%%",
                       fl_percent(line->rows, balance->lines.items->rows));
    if (at.groups > at.share && !line->is_own)
        ui_print_right(area, at.groups, 0, UI_PLAIN, "%s", fl_grouped(line->groups).text);
    for (size_t i = 0; i < at.label_count; i++)
        ui_print_right(area, at.groups + at.label_width * ((int)i + 1), 0,
                       line->labels[i] ? UI_PLAIN : UI_WARN, "%.*f%%",
                       at.label_width > ROUNDED_LABEL, fl_percent(line->labels[i], line->rows));
    if (at.tokens && !line->is_own)
        ui_print_right(area, at.tokens, 0, UI_PLAIN, "%s", fl_grouped(line->tokens).text);
    draw_stack(balance, line, ui_inside(area, at.bar, at.has_bar_below, at.bar_width, 1));
}

static void draw_heading(const fl_balance *balance, columns at, ui_area heading)
{
    ui_put(heading, 1, 0, UI_DIM, FL_STR("split"));
    ui_print_right(heading, at.rows, 0, UI_DIM, "rows");
    ui_print_right(heading, at.share, 0, UI_DIM, "share");
    ui_print_right(heading, at.groups, 0, UI_DIM, "%s", at.groups > at.share ? "groups" : "");
    ui_print_right(heading, at.tokens, 0, UI_DIM, "%s", at.tokens ? "tokens" : "");
    for (size_t i = 0; i < at.label_count; i++) {
        fl_str label = fl_cstr(balance->labels[i]);
        ui_area cell =
            ui_inside(heading, at.groups + at.label_width * (int)i + 1, 0, at.label_width - 1, 1);
        int x = FL_MAX(cell.width - ui_text_width(label, cell.width) - 1, 0);
        ui_put(cell, ui_put(cell, x, 0, style_of(balance, i), pattern_of(i)), 0,
               style_of(balance, i), label);
    }
    if (at.label_count < balance->label_count)
        ui_put(heading, heading.width - 1, 0, UI_ACCENT, FL_STR("›"));
}

/* Takes its lines off the bottom of the area, and leaves at least `kept`. */
static void draw_left_out(const fl_row_counts *counts, int kept, ui_area *area)
{
    fl_buf text = {0};
    for (size_t i = FL_MIN(counts->lines.count, 3); i-- > 0; text.len = 0) {
        fl_buf_printf(&text, "%s %s: %s", fl_grouped(counts->lines.items[i].count).text,
                      counts->lines.items[i].outcome == FL_LEFT_OUT ? "left out" : "noted",
                      counts->lines.items[i].reason);
        int height = ui_wrapped_height(fl_buf_view(&text), area->width - 1, 2);
        if (area->height - height < kept)
            continue;
        ui_area lines = ui_take_bottom(area, height);
        ui_put_wrapped(ui_inside(lines, 1, 0, lines.width, lines.height), 0, UI_DIM,
                       fl_buf_view(&text));
    }
    fl_buf_free(&text);
}

bool ui_balance_click(ui_balance_view *view, const ui_event *event)
{
    if (!ui_area_holds(view->area, event->x, event->y))
        return false;
    ui_event on_line = *event;
    on_line.y = view->area.y + (event->y - view->area.y) / view->line_height;
    return ui_list_click(&view->lines, view->area, &on_line);
}

void ui_balance_draw(ui_balance_view *view, const ui_balance_result *result, ui_area area,
                     bool focused)
{
    const fl_balance *balance = &result->balance;
    ui_area heading = ui_take_top(&area, 1);
    draw_left_out(&result->report.counts, (int)FL_MIN(balance->lines.count, 4), &area);
    columns at = place_columns(balance, area.width, area.height);
    draw_heading(balance, at, heading);
    view->area = area;
    view->line_height = 1 + at.has_bar_below;
    ui_list_fit(&view->lines, balance->lines.count, area.height / view->line_height);
    for (size_t i = view->lines.top; i < ui_list_end(&view->lines); i++) {
        ui_area line = ui_take_top(&area, view->line_height);
        draw_line(balance, &balance->lines.items[i], at, line);
        if (focused && i == view->lines.cursor)
            ui_draw_cursor(ui_inside(line, 0, 0, at.share, 1), 0, true);
    }
    ui_list_more(&view->lines, view->area);
}
