#include "ui/views/diff/diff.h"

#include <stdio.h>

#include "base/number.h"
#include "ui/views/absence.h"
#include "ui/views/labels.h"
#include "ui/views/values.h"
#include "ui/widgets/frame.h"

enum { NARROWEST_SUMMARY = 32, WIDEST_SUMMARY = 48, LONGEST_BRIEF = 400, SHORT_VALUE = 16 };
/* For where two values first differ. */
#define LONGEST_SEARCHED ((size_t)32 << 10)

bool ui_diff_click(ui_diff_view *view, const ui_event *event)
{
    if (ui_list_click(&view->summary, view->summary_area, event))
        view->pane = UI_DIFF_SUMMARY;
    else if (ui_list_click(&view->list, view->list_area, event))
        view->pane = UI_DIFF_LIST;
    else if (event->kind == UI_CLICK && ui_area_holds(view->pair_area, event->x, event->y))
        view->pane = UI_DIFF_PAIR;
    else
        return false;
    return true;
}

void ui_describe_diff_line(const ui_diff_line *line, fl_buf *out)
{
    const fl_diff *diff = line->diff;
    size_t which = line->filter.which;
    if (diff->split)
        fl_buf_printf(out, "%s: ", diff->split);
    if (line->filter.by == FL_OF_FIELD)
        fl_buf_printf(out, "rows whose `%.*s` changed", FL_STR_ARG(diff->fields.items[which].name));
    else if (line->filter.by == FL_OF_MOVE)
        fl_buf_printf(out, "%s: %.*s → %.*s", diff->label,
                      FL_STR_ARG(diff->moves.items[which].labels[FL_OLDER]),
                      FL_STR_ARG(diff->moves.items[which].labels[FL_NEWER]));
    else if (line->filter.by == FL_OF_KIND)
        fl_buf_printf(out, "%s rows", fl_difference_name((unsigned)which));
    else
        fl_buf_text(out, "rows that differ");
}

/* Returns what is left of the line. */
static ui_area draw_count(ui_area line, uint64_t count)
{
    int end = ui_print_right(line, line.width - 1, 0, UI_NUMBER, "%s", fl_grouped(count).text);
    return ui_inside(line, 0, 0, end - 1, 1);
}

static int draw_label(const fl_diff *diff, fl_str label, ui_area line, int x)
{
    return ui_put(line, x, 0, ui_label_style(fl_cstr(diff->label), label), label);
}

static void draw_share(const fl_diff *diff, const fl_diff_label *label, ui_area line)
{
    int end = ui_print_right(line, line.width - 1, 0, UI_DIM, "%.1f%% → %4.1f%%",
                             fl_label_share(diff, label, FL_OLDER),
                             fl_label_share(diff, label, FL_NEWER));
    draw_label(diff, label->name, ui_inside(line, 0, 0, end - 1, 1), 2);
}

static void draw_field(const fl_diff *diff, const fl_diff_field *field, ui_area line)
{
    fl_buf change = {0};
    line = field->changed ? draw_count(line, field->changed) : line;
    int x = ui_put(line, 4, 0, UI_PLAIN, field->name);
    if (fl_describe_field_change(diff, field, &change))
        ui_print(line, x + 1, 0, UI_WARN, "(%s)", fl_buf_cstr(&change));
    fl_buf_free(&change);
}

static void draw_move(const fl_diff *diff, const fl_label_move *move, ui_area line)
{
    line = draw_count(line, move->count);
    int x =
        ui_put(line, draw_label(diff, move->labels[FL_OLDER], line, 4), 0, UI_DIM, FL_STR(" → "));
    draw_label(diff, move->labels[FL_NEWER], line, x);
}

static void draw_line(const ui_diff_line *line, ui_area area)
{
    const fl_diff *diff = line->diff;
    unsigned which = (unsigned)line->filter.which;
    if (line->label)
        draw_share(diff, line->label, area);
    else if (line->filter.by == FL_OF_FIELD)
        draw_field(diff, &diff->fields.items[which], area);
    else if (line->filter.by == FL_OF_MOVE)
        draw_move(diff, &diff->moves.items[which], area);
    else if (line->filter.by == FL_OF_KIND)
        ui_print(draw_count(area, diff->counts[which]), 2, 0, ui_difference_style(which), "%s %s",
                 ui_difference_sign(which), fl_difference_name(which));
    else
        ui_put(draw_count(area, fl_difference_count(diff)), 2, 0, UI_BOLD,
               fl_cstr(diff->split ? diff->split : "all differences"));
}

static void draw_summary(ui_diff_view *view, const ui_diff_result *found, ui_area pane)
{
    bool is_focused = view->pane == UI_DIFF_SUMMARY;
    const fl_diff *diff = found->lines.items[view->summary.cursor].diff;
    ui_area area = view->summary_area =
        ui_frame(pane, is_focused, "%s → %s rows", fl_grouped(diff->rows[FL_OLDER]).text,
                 fl_grouped(diff->rows[FL_NEWER]).text);
    ui_list_fit(&view->summary, found->lines.count, area.height);
    for (size_t i = view->summary.top; i < ui_list_end(&view->summary); i++) {
        ui_area line = ui_inside(area, 0, (int)(i - view->summary.top), area.width, 1);
        draw_line(&found->lines.items[i], line);
        if (i == view->summary.cursor)
            ui_draw_cursor(line, 0, is_focused);
    }
    ui_list_more(&view->summary, area);
}

static ui_style brief(const fl_diff *diff, const fl_diff_pair *pair, fl_age age, fl_str name,
                      size_t limit, fl_buf *out)
{
    out->len = 0;
    return ui_field_brief(name, fl_map_get(pair->rows[age], name),
                          fl_schema_field(fl_stream_schema(diff->streams[age]), name, 0), limit,
                          out);
}

/* "label pos → neg", or for a longer value just its new form from near the difference. */
static int draw_change(const fl_diff *diff, const fl_diff_pair *pair, fl_str name, ui_area line,
                       int x)
{
    fl_buf old = {0}, new = {0};
    ui_style was = brief(diff, pair, FL_OLDER, name, LONGEST_SEARCHED, &old),
             is = brief(diff, pair, FL_NEWER, name, LONGEST_SEARCHED, &new);
    const fl_value *before = fl_map_get(pair->rows[FL_OLDER], name),
                   *after = fl_map_get(pair->rows[FL_NEWER], name);
    if (before && after && fl_str_eq(fl_buf_view(&old), fl_buf_view(&new)) &&
        before->kind != after->kind) {
        fl_buf_printf(&old, " (%s)", ui_value_kind(before));
        fl_buf_printf(&new, " (%s)", ui_value_kind(after));
    }
    x = ui_put(line, x, 0, UI_DIM, name) + 1;
    size_t start = 0;
    if (old.len <= SHORT_VALUE)
        x = ui_put(line, ui_put(line, x, 0, was, fl_buf_view(&old)), 0, UI_DIM, FL_STR(" → "));
    else if ((start = ui_start_near_difference(fl_buf_view(&old), fl_buf_view(&new), SHORT_VALUE)))
        x = ui_put(line, x, 0, UI_DIM, FL_STR("…"));
    x = ui_put(line, x, 0, is, fl_str_from(fl_buf_view(&new), start));
    fl_buf_free(&old);
    fl_buf_free(&new);
    return x;
}

static void draw_row(const fl_diff *diff, const fl_diff_pair *pair, ui_area line)
{
    unsigned kind = pair->difference.kind;
    fl_age age = kind == FL_REMOVED ? FL_OLDER : FL_NEWER;
    int digits = snprintf(NULL, 0, "%" PRIu64, FL_MAX(diff->rows[0], diff->rows[1])),
        x = ui_print(line, 2, 0, ui_difference_style(kind), "%s %*" PRIu64,
                     ui_difference_sign(kind), digits, pair->difference.numbers[age]);
    const fl_value *row = pair->rows[age];
    for (fl_str names = fl_changed_fields(diff, &pair->difference);
         names.len > 0 && pair->rows[FL_OLDER] && row && x < line.width;)
        x = draw_change(diff, pair, fl_take_piece(&names), line, x + 2);
    fl_buf text = {0};
    for (size_t i = 0; kind != FL_CHANGED && row && i < row->len && x < line.width; i++) {
        ui_style style = brief(diff, pair, age, row->members[i].key, LONGEST_BRIEF, &text);
        x = ui_put(line, x + 2, 0, style, fl_buf_view(&text));
    }
    fl_buf_free(&text);
}

static void draw_list(ui_diff_view *view, const ui_diff_state *state, const ui_diff_line *chosen,
                      ui_area pane)
{
    const ui_diff_choice_result *choice = ui_diff_choice(state);
    fl_buf title = {0};
    ui_describe_diff_line(chosen, &title);
    ui_area area = view->list_area =
        ui_frame(pane, view->pane == UI_DIFF_LIST, "%s", fl_buf_cstr(&title));
    fl_buf_free(&title);
    if (!choice || ui_failure(&state->pairs)) {
        ui_draw_absence(area, choice ? &state->pairs : &state->choice);
        return;
    }
    if (fl_difference_count(chosen->diff) == 0)
        ui_put(area, 2, 0, UI_GOOD, FL_STR("✓ no row differs"));
    else if (choice->differences.count == 0)
        ui_put(area, 2, 0, UI_DIM, FL_STR("none"));
    ui_list_fit(&view->list, choice->differences.count, area.height);
    for (size_t i = view->list.top; i < ui_list_end(&view->list); i++) {
        ui_area line = ui_inside(area, 0, (int)(i - view->list.top), area.width, 1);
        if (ui_diff_pair_at(state, i))
            draw_row(chosen->diff, ui_diff_pair_at(state, i), line);
        if (i == view->list.cursor)
            ui_draw_cursor(line, 0, view->pane == UI_DIFF_LIST);
    }
    ui_list_more(&view->list, area);
}

static void draw_heads(const ui_diff_view *view, const ui_diff_state *state,
                       const fl_diff_pair *pair, ui_area line)
{
    const int *columns = view->layout.columns;
    for (fl_age age = FL_OLDER; age <= FL_NEWER; age++) {
        unsigned kind = age == FL_OLDER ? FL_REMOVED : FL_ADDED;
        int end = age == FL_OLDER && pair->rows[FL_NEWER] ? columns[FL_NEWER] - 1 : line.width;
        if (pair->rows[age])
            ui_print(ui_inside(line, 0, 0, end, 1), columns[age], 0,
                     ui_difference_style(kind) | UI_BOLD, "%s row %" PRIu64 " of %s",
                     ui_difference_sign(kind), pair->difference.numbers[age],
                     ui_version_name(state->older, age));
    }
}

static void draw_pair(ui_diff_view *view, const ui_diff_state *state, ui_area pane)
{
    const fl_diff_pair *pair = ui_diff_pair_at(state, view->list.cursor);
    bool is_focused = view->pane == UI_DIFF_PAIR;
    ui_rich_clear(&view->layout.lines);
    if (!pair) {
        ui_frame(pane, is_focused, "row");
        return;
    }
    ui_area area = view->pair_area =
        ui_frame(pane, is_focused, "%s: %s of %s", fl_difference_name(pair->difference.kind),
                 fl_grouped(view->list.cursor + 1).text, fl_grouped(view->list.count).text);
    ui_lay_out_diff_pair(ui_diff_choice(state)->line->diff, pair, area.width - 1, view->is_zoomed,
                         &view->layout);
    draw_heads(view, state, pair, ui_take_top(&area, 1));
    ui_text text = ui_rich_view(&view->layout.lines);
    ui_pager_fit(&view->pager, text.text, area);
    ui_pager_draw(&view->pager, area, text);
    ui_pager_note(&view->pager, pane, text.text);
}

void ui_diff_draw(ui_diff_view *view, const ui_diff_state *state, ui_area area)
{
    const ui_diff_result *found = ui_answer(&state->diff);
    view->summary_area = view->list_area = view->pair_area = (ui_area){0};
    if (!found) {
        ui_draw_absence(ui_frame(area, true, "differences"), &state->diff);
        return;
    }
    ui_list_fit(&view->summary, found->lines.count, view->summary.height);
    if (!view->is_zoomed) {
        ui_area top = ui_pane_top(&area, FL_MAX(area.height / 2, 3));
        int width = FL_MIN(FL_MAX(top.width / 4, NARROWEST_SUMMARY), WIDEST_SUMMARY);
        draw_summary(view, found, ui_pane_left(&top, FL_MIN(width, top.width / 2)));
        draw_list(view, state, &found->lines.items[view->summary.cursor], top);
    }
    draw_pair(view, state, area);
}
