#include "ui/views/fields.h"

#include <math.h>
#include <stdlib.h>

#include "audit/describe.h"
#include "base/number.h"
#include "example/tags.h"
#include "ui/term/glyph.h"
#include "ui/views/absence.h"
#include "ui/views/fields/problems.h"
#include "ui/views/labels.h"
#include "ui/views/rows/trail.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

ui_list *ui_fields_list(ui_fields_view *view)
{
    return view->pane == UI_PROBLEMS_PANE ? &view->findings.list : &view->lists[view->pane];
}

const fl_field_summary *ui_fields_current(const ui_fields_view *view, const ui_fields_state *state)
{
    const ui_stats_result *stats = ui_latest(&state->stats);
    size_t cursor = view->lists[UI_FIELDS_PANE].cursor;
    return stats && cursor < stats->fields.count ? &stats->fields.items[cursor] : NULL;
}

static fl_measure measure_of(const ui_fields_state *state, const fl_field_summary *field)
{
    return field->lengths[state->measure].count ? state->measure : FL_CHARACTERS;
}

static bool shows_values(const ui_fields_view *view, const fl_field_summary *field)
{
    return field->top_count > 0 && (view->shows_values || fl_summary_is_class(field) ||
                                    (!field->bar_count && !field->lengths[FL_CHARACTERS].count));
}

/* Each bar is twice as wide as the last, and one ends at the limit. */
static void add_length_bars(ui_fields_view *view, const ui_fields_state *state,
                            const fl_field_summary *field)
{
    fl_measure measure = measure_of(state, field);
    const fl_lengths *lengths = &field->lengths[measure];
    uint64_t limit = measure == FL_TOKENS_LONG ? state->limit : 0, first = 1;
    while (first << 8 < lengths->longest)
        first *= 2;
    for (uint64_t least = 0, end = first; lengths->count > 0 && least <= lengths->longest;) {
        uint64_t most = limit && least <= limit && limit <= end ? limit : end - 1,
                 count = fl_lengths_between(lengths, least, most);
        if (count > 0 || view->bars.count > 0)
            FL_PUSH(
                view->bars,
                (ui_count_bar){fl_arena_format(&view->arena,
                                               least == most ? "%" PRIu64 : "%" PRIu64 "-%" PRIu64,
                                               least, most),
                               count,
                               {field->path, FL_IS_LONG, .least = (double)least, (double)most,
                                .measure = measure},
                               limit && least > limit});
        for (least = most + 1; end <= least;)
            end *= 2;
    }
}

void ui_fields_prepare(ui_fields_view *view, const ui_fields_state *state)
{
    const fl_field_summary *field = ui_fields_current(view, state);
    view->bars.count = 0;
    fl_arena_reset(&view->arena);
    if (!field)
        return;
    bool by_value = shows_values(view, field);
    for (size_t i = 0; by_value && i < field->top_count; i++) {
        fl_buf label = {0};
        fl_frequency_describe(field, &field->top[i], &label);
        FL_PUSH(view->bars, (ui_count_bar){fl_arena_take(&view->arena, &label).ptr,
                                           field->top[i].count,
                                           {field->path, FL_IS_VALUE, .value = field->top[i],
                                            .is_mixed = field->type->kind == FL_TYPE_MIXED},
                                           false});
    }
    for (size_t i = 0; !by_value && i < field->bar_count; i++) {
        const fl_bar *bar = &field->bars[i];
        bool is_last = i + 1 == field->bar_count;
        FL_PUSH(view->bars,
                (ui_count_bar){
                    fl_arena_format(&view->arena, "%.6g to %.6g", bar->least,
                                    bar->most - (!is_last && field->type->kind == FL_TYPE_INT)),
                    bar->count,
                    {field->path, FL_IS_IN_BAR, .least = bar->least,
                     .most = is_last ? bar->most : nextafter(bar->most, -INFINITY)},
                    false});
    }
    if (!by_value && !field->bar_count)
        add_length_bars(view, state, field);
    if (field->nulls > 0)
        FL_PUSH(view->bars,
                (ui_count_bar){"(null)", field->nulls, {field->path, .kind = FL_IS_NULL}, false});
}

/* Tags go by their kind of entity. Among many other classes, colours would mean nothing. */
static ui_style class_style(const fl_field_summary *field, fl_str label)
{
    enum { MOST_COLOURED = 20 };
    fl_str path = fl_cstr(field->path);
    if (fl_str_ends(path, FL_STR("[]")) && fl_tag_named(label).place != FL_BARE_TAG)
        return ui_tag_style(label);
    return field->distinct <= MOST_COLOURED ? ui_label_style(path, label) : UI_PLAIN;
}

static void draw_classes(const fl_field_summary *field, ui_area line)
{
    fl_buf label = {0};
    int x = 0;
    for (size_t i = 0; i < FL_MIN(field->top_count, UI_CLASSES) && x < line.width;
         i++, label.len = 0) {
        fl_frequency_describe(field, &field->top[i], &label);
        x = ui_put(line, x, 0, class_style(field, fl_buf_view(&label)), fl_buf_view(&label));
        x = 2 + ui_print(line, x, 0, UI_PLAIN, " (%.1f%%)",
                         fl_percent(field->top[i].count, field->rows - field->nulls));
    }
    fl_buf_free(&label);
}

static void draw_fields(ui_fields_view *view, const fl_summaries *fields, ui_area area)
{
    ui_list *list = &view->lists[UI_FIELDS_PANE];
    ui_area heading = ui_take_top(&area, 1);
    fl_buf text = {0};
    int x = 5;
    view->areas[UI_FIELDS_PANE] = area;
    ui_list_fit(list, fields->count, area.height);
    for (size_t i = list->top; i < ui_list_end(list); i++)
        x = FL_MAX(x, ui_text_width(fl_cstr(fields->items[i].path), area.width));
    x = FL_MIN(x, area.width / 3) + 4;
    ui_print(heading, 2, 0, UI_BOLD, "%-*s%-8s%9s%10s  summary", x - 2, "field", "type", "null",
             "distinct");
    for (size_t i = list->top; i < ui_list_end(list); i++) {
        const fl_field_summary *field = &fields->items[i];
        int y = (int)(i - list->top);
        ui_put(ui_inside(area, 0, y, x - 1, 1), 2, 0, UI_PLAIN, fl_cstr(field->path));
        text.len = 0;
        fl_summary_dtype(field, &text);
        ui_put(ui_inside(area, x, y, 10, 1), 0, 0, UI_DIM, fl_buf_view(&text));
        ui_print_right(area, x + 17, y, field->nulls ? UI_WARN : UI_DIM, "%s",
                       fl_grouped(field->nulls).text);
        ui_print_right(area, x + 27, y, UI_NUMBER, "%s%s", field->is_estimated ? "~" : "",
                       field->top_count ? fl_grouped(field->distinct).text : "");
        text.len = 0;
        fl_summary_describe(field, &text);
        if (fl_summary_is_class(field))
            draw_classes(field, ui_inside(area, x + 29, y, area.width - x - 29, 1));
        else
            ui_put(area, x + 29, y, UI_PLAIN, fl_buf_view(&text));
        if (i == list->cursor)
            ui_draw_cursor(area, y, view->pane == UI_FIELDS_PANE);
    }
    ui_list_more(list, area);
    fl_buf_free(&text);
}

static void draw_percentiles(const ui_fields_state *state, const fl_field_summary *field,
                             ui_area area)
{
    const fl_lengths *lengths = &field->lengths[measure_of(state, field)];
    ui_print(area, 2, 0, UI_PLAIN,
             "p50 %" PRIu64 "  p95 %" PRIu64 "  p99 %" PRIu64 "  max %" PRIu64,
             fl_lengths_percentile(lengths, 50), fl_lengths_percentile(lengths, 95),
             fl_lengths_percentile(lengths, 99), lengths->longest);
    int x = ui_print(area, 2, 1, UI_PLAIN, "total %s", fl_grouped(lengths->total).text);
    if (state->limit && measure_of(state, field) == FL_TOKENS_LONG)
        ui_print(area, x, 1, UI_WARN, "; %" PRIu64 " cuts %s", state->limit,
                 fl_grouped(fl_lengths_cut(lengths, state->limit)).text);
}

static void draw_bars(ui_fields_view *view, const ui_fields_state *state,
                      const fl_field_summary *field, ui_area pane)
{
    static const char *const titles[] = {"length in characters", "length in words",
                                         "length in tokens"};
    bool by_length = !shows_values(view, field) && !field->bar_count;
    ui_area area = ui_frame(pane, view->pane == UI_BARS_PANE, "%s: %s", field->path,
                            shows_values(view, field) ? "commonest values"
                            : !by_length              ? "values"
                            : field->type->item       ? "items"
                                                      : titles[measure_of(state, field)]);
    if (by_length && field->lengths[FL_CHARACTERS].count) {
        area.height = FL_MIN(area.height, (int)view->bars.count + 3);
        draw_percentiles(state, field, ui_take_bottom(&area, 2));
    }
    ui_list *list = &view->lists[UI_BARS_PANE];
    uint64_t most = 1;
    int labels = 0;
    for (size_t i = 0; i < view->bars.count; i++) {
        most = FL_MAX(most, view->bars.items[i].count);
        labels = FL_MAX(labels, ui_text_width(fl_cstr(view->bars.items[i].label), area.width));
    }
    labels = FL_MIN(labels, area.width * 2 / 5);
    int counts = labels + 4 + (int)strlen(fl_grouped(most).text), shares = counts + 7;
    view->areas[UI_BARS_PANE] = area;
    ui_list_fit(list, view->bars.count, area.height);
    for (size_t i = list->top; i < ui_list_end(list); i++) {
        const ui_count_bar *bar = &view->bars.items[i];
        int y = (int)(i - list->top);
        ui_put(area, 1, y, UI_WARN, fl_cstr(bar->is_over_limit ? "!" : ""));
        ui_style style = bar->probe.kind == FL_IS_VALUE && fl_summary_is_class(field)
                             ? class_style(field, fl_cstr(bar->label))
                             : UI_PLAIN;
        ui_put(ui_inside(area, 2, y, labels, 1), 0, 0, style, fl_cstr(bar->label));
        ui_print_right(area, counts, y, UI_NUMBER, "%s", fl_grouped(bar->count).text);
        ui_print_right(area, shares, y, UI_DIM, "%.1f%%", fl_percent(bar->count, field->rows));
        ui_bar(area, shares + 1, y, area.width - shares - 2, (double)bar->count / (double)most,
               bar->is_over_limit              ? UI_WARN
               : bar->probe.kind == FL_IS_NULL ? UI_DIM
               : style != UI_PLAIN             ? style
                                               : UI_ACCENT);
        if (i == list->cursor && view->pane == UI_BARS_PANE)
            ui_draw_cursor(ui_inside(area, 0, y, counts, 1), 0, true);
    }
    ui_list_more(list, area);
}

void ui_fields_draw(ui_fields_view *view, const ui_fields_state *state, const ui_session *session,
                    ui_area area)
{
    const ui_stats_result *stats = ui_latest(&state->stats);
    int height =
        stats ? (int)FL_MIN(stats->fields.count + 3, (size_t)area.height / 2) : area.height;
    fl_buf trail = {0};
    ui_describe_trail(session, &trail);
    ui_shorten_trail(&trail, area.width - 16);
    ui_area top = ui_frame(ui_pane_top(&area, height), !stats || view->pane == UI_FIELDS_PANE,
                           "fields%s%s", trail.len ? " › " : "", fl_buf_cstr(&trail));
    fl_buf_free(&trail);
    if (!stats) {
        ui_draw_absence(top, &state->stats);
        return;
    }
    draw_fields(view, &stats->fields, top);
    if (!state->stats.is_fresh)
        ui_restyle(top, UI_DIM);
    if (state->crosstab.is_wanted) {
        ui_crosstab_draw(&view->crosstab, &state->crosstab, area, view->pane == UI_BARS_PANE);
        return;
    }
    const fl_field_summary *field = ui_fields_current(view, state);
    bool focused = view->pane == UI_PROBLEMS_PANE;
    ui_area left = field ? ui_pane_left(&area, area.width / 2 - 2) : (ui_area){0};
    bool has_figures = ui_problems_draw(&view->findings, state, area, focused);
    if (field && !(focused && ui_problems_draw_details(&view->findings, state, !has_figures, left)))
        draw_bars(view, state, field, left);
}

void ui_fields_free(ui_fields_view *view)
{
    free(view->bars.items);
    fl_arena_free(&view->arena);
}
