#include "ui/views/splits.h"

#include "base/number.h"
#include "base/utf8.h"
#include "pipeline/parts.h"
#include "ui/term/glyph.h"
#include "ui/views/absence.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

#define FORM_WIDTH 32

typedef struct {
    int name, rows, share, groups, labels, tokens; /* where each column ends */
    size_t label_count;
    int label_width;
} columns;

/* As wide as the longest label, if then all fit. */
static int label_width(const fl_balance *balance, int room)
{
    enum { NARROWEST = 7, WIDEST = 24 };
    int wanted = 0, share = room / (int)FL_MAX(balance->label_count, 1);
    for (size_t i = 0; share > NARROWEST && i < balance->label_count; i++)
        wanted = FL_MAX(wanted, ui_text_width(fl_cstr(balance->labels[i]), WIDEST) + 2);
    return FL_MAX(FL_MIN(FL_MIN(wanted, WIDEST), share), NARROWEST);
}

static columns place_columns(const fl_balance *balance, int width)
{
    const fl_balance_line *all = balance->lines.items;
    columns at = {.name = 10};
    for (size_t i = 0; i < balance->lines.count; i++)
        at.name = FL_MAX(at.name, FL_MIN(ui_text_width(fl_cstr(all[i].name), width) + 2, 18));
    at.rows = at.name + 1 + (int)FL_MAX(strlen(fl_grouped(all->rows).text), 4);
    at.share = at.rows + 7;
    at.groups =
        at.share + (all->groups ? 1 + (int)FL_MAX(strlen(fl_grouped(all->groups).text), 6) : 0);
    int tokens = all->tokens ? 2 + (int)FL_MAX(strlen(fl_grouped(all->tokens).text), 6) : 0;
    at.label_width = label_width(balance, width - at.groups - tokens);
    at.label_count =
        FL_MIN(balance->label_count, (size_t)(FL_MAX(width - at.groups, 0) / at.label_width));
    at.labels = at.groups + at.label_width * (int)at.label_count;
    at.tokens = at.labels + tokens;
    at.tokens = all->tokens && at.tokens <= width ? at.tokens : 0;
    return at;
}

static void draw_line(const fl_balance *balance, const fl_balance_line *line, columns at,
                      ui_area area)
{
    ui_put(ui_inside(area, 0, 0, at.name, 1), line->fold < 0 ? 1 : 3, 0,
           line->fold < 0 ? UI_BOLD : UI_PLAIN, fl_cstr(line->name));
    ui_print_right(area, at.rows, 0, UI_NUMBER, "%s", fl_grouped(line->rows).text);
    if (line->is_own) {
        ui_put(area, at.rows + 2, 0, UI_DIM, FL_STR("the source's own"));
        return;
    }
    ui_print_right(area, at.share, 0, UI_PLAIN, "%.1f%%",
                   fl_percent(line->rows, balance->lines.items->rows));
    if (at.groups > at.share)
        ui_print_right(area, at.groups, 0, UI_PLAIN, "%s", fl_grouped(line->groups).text);
    for (size_t i = 0; i < at.label_count; i++)
        ui_print_right(area, at.groups + at.label_width * ((int)i + 1), 0,
                       line->labels[i] ? UI_PLAIN : UI_WARN, "%.1f%%",
                       fl_percent(line->labels[i], line->rows));
    if (at.tokens)
        ui_print_right(area, at.tokens, 0, UI_PLAIN, "%s", fl_grouped(line->tokens).text);
}

/* Takes its lines off the bottom of the area. */
static void draw_left_out(const fl_row_counts *counts, ui_area *area)
{
    fl_buf text = {0};
    for (size_t i = FL_MIN(counts->lines.count, 3); i-- > 0; text.len = 0) {
        fl_buf_printf(&text, "%s left out: %s", fl_grouped(counts->lines.items[i].count).text,
                      counts->lines.items[i].reason);
        ui_area lines =
            ui_take_bottom(area, ui_wrapped_height(fl_buf_view(&text), area->width - 1, 2));
        ui_put_wrapped(ui_inside(lines, 1, 0, lines.width, lines.height), 0, UI_DIM,
                       fl_buf_view(&text));
    }
    fl_buf_free(&text);
}

static void draw_balance(ui_splits_view *view, const ui_balance_result *result, ui_area area)
{
    const fl_balance *balance = &result->balance;
    const fl_row_counts *counts = &result->report.counts;
    columns at = place_columns(balance, area.width);
    ui_area heading = ui_take_top(&area, 1);
    ui_put(heading, 1, 0, UI_DIM, FL_STR("split"));
    ui_print_right(heading, at.rows, 0, UI_DIM, "rows");
    ui_print_right(heading, at.share, 0, UI_DIM, "share");
    ui_print_right(heading, at.groups, 0, UI_DIM, "%s", at.groups > at.share ? "groups" : "");
    ui_print_right(heading, at.tokens, 0, UI_DIM, "%s", at.tokens ? "tokens" : "");
    for (size_t i = 0; i < at.label_count; i++) {
        ui_area cell =
            ui_inside(heading, at.groups + at.label_width * (int)i + 1, 0, at.label_width - 1, 1);
        ui_put(cell, FL_MAX(cell.width - ui_text_width(fl_cstr(balance->labels[i]), cell.width), 0),
               0, UI_DIM, fl_cstr(balance->labels[i]));
    }
    draw_left_out(counts, &area);
    ui_list_fit(&view->lines, balance->lines.count, area.height);
    for (size_t i = view->lines.top; i < ui_list_end(&view->lines); i++) {
        draw_line(balance, &balance->lines.items[i], at,
                  ui_inside(area, 0, (int)(i - view->lines.top), area.width, 1));
        if (view->pane == UI_BALANCE_PANE && i == view->lines.cursor)
            ui_draw_cursor(area, (int)(i - view->lines.top), true);
    }
    ui_list_more(&view->lines, area);
    if (at.label_count < balance->label_count)
        ui_put(heading, heading.width - 1, 0, UI_ACCENT, FL_STR("›"));
}

/* Both texts start a little before their first difference. */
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
    int column = 0;
    for (int side = 0; side < 2; side++)
        column = FL_MAX(column, ui_print(ui_inside(area, 0, side, area.width / 2, 1), 3, 0, UI_DIM,
                                         "%s row %" PRIu64, side ? found->against : found->split,
                                         pair->numbers[side]) +
                                    2);
    for (int side = 0; side < 2; side++) {
        int x = ui_put(area, column, side, UI_DIM, fl_cstr(start ? "…" : ""));
        x = ui_put(area, x, side, UI_PLAIN, fl_str_slice(pair->texts[side], start, same));
        ui_put(area, x, side, UI_WARN, fl_str_from(pair->texts[side], same));
    }
}

static void draw_findings(ui_splits_view *view, const ui_check_result *check, ui_area area)
{
    size_t count = check->findings.findings.count;
    ui_area fixes = ui_take_bottom(&area, 1), pair = ui_take_bottom(&area, 2);
    fl_arena arena = {0};
    ui_notice *notices = FL_ARENA_ARRAY(&arena, ui_notice, count);
    for (size_t i = 0; i < count; i++) {
        const fl_finding *found = &check->findings.findings.items[i];
        notices[i] = (ui_notice){UI_WARN, found->rows.count,
                                 fl_arena_format(&arena, "%s row%s %s of %s", found->split,
                                                 fl_plural(found->rows.count),
                                                 fl_finding_meaning(found), found->against)};
    }
    ui_notices_draw(&view->findings, notices, count, area, view->pane == UI_LEAKS_PANE);
    fl_arena_free(&arena);
    size_t cursor = view->findings.list.cursor;
    const ui_examples *examples = &check->examples[cursor];
    draw_pair(&check->findings.findings.items[cursor],
              &examples->pairs.items[view->pair % examples->pairs.count], pair);
    ui_print(fixes, 3, 0, UI_ACCENT, "%sJ keep duplicates together",
             examples->is_in_folds ? "" : "x leave the matching train rows out   ");
}

static void draw_leaks(ui_splits_view *view, const ui_splits_state *state,
                       const ui_session *session, ui_area pane)
{
    const ui_check_result *check = state->leaks.is_wanted ? ui_answer(&state->leaks) : NULL;
    ui_area area =
        ui_frame(pane, view->pane == UI_LEAKS_PANE, check ? "leakage, on `%s`" : "leakage",
                 check ? check->findings.field : "");
    view->findings.area = (ui_area){0};
    if (ui_failure(&state->balance))
        return;
    if (!state->leaks.is_wanted)
        ui_put(
            area, 2, 0, UI_DIM,
            fl_cstr(state->field || session->text_field
                        ? "With a held-out split or folds, their texts are compared with train's."
                        : "Press f to choose the field whose texts must not leak."));
    else if (!check)
        ui_draw_absence(area, &state->leaks);
    else if (check->findings.findings.count == 0)
        ui_print(area, 2, 0, UI_GOOD, "✓ no held-out row repeats a train row%s",
                 check->has_folds ? ", in any fold" : "");
    else
        draw_findings(view, check, area);
}

void ui_splits_draw(ui_splits_view *view, const ui_splits_state *state, const ui_session *session,
                    ui_area area)
{
    const ui_balance_result *result = ui_latest(&state->balance);
    ui_area top = ui_pane_top(&area, area.height - FL_MAX(area.height / 3, area.height / 2 - 3));
    ui_option_form_draw(&view->form, ui_recipe(session),
                        ui_frame(ui_pane_left(&top, FL_MAX(FORM_WIDTH, top.width / 4)),
                                 view->pane == UI_FORM_PANE, "recipe"),
                        view->pane == UI_FORM_PANE);
    ui_area inner = ui_frame(top, view->pane == UI_BALANCE_PANE, "result");
    if (result)
        draw_balance(view, result, inner);
    else
        ui_draw_absence(inner, &state->balance);
    if (result && !state->balance.is_fresh)
        ui_restyle(inner, UI_DIM);
    draw_leaks(view, state, session, area);
}
