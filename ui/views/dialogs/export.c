#include "ui/views/dialogs/export.h"

#include <stdlib.h>

#include "base/number.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/pager.h"
#include "ui/widgets/text.h"
#include "value/json.h"

/* Under the form: the count of rows and the first row, and between them the reasons. */
enum { NOTE_LINES = 4, LEAST_REASONS = 3, MOST_REASONS = 12 };

static int draw_note(ui_area area, int y, const char *label, ui_style style, fl_str text, int most)
{
    ui_area room = ui_inside(area, 12, y, area.width - 13, most);
    ui_put(area, 2, y, UI_PLAIN, fl_cstr(label));
    int lines = ui_put_wrapped(room, 0, style, text);
    return y + FL_MIN(most, lines);
}

static int draw_reasons(const fl_row_counts *counts, ui_area area, int y)
{
    size_t room = (size_t)FL_MAX(area.height - NOTE_LINES, LEAST_REASONS),
           shown = counts->lines.count > room ? room - 1 : counts->lines.count;
    for (size_t i = 0; i < shown; i++)
        ui_print(area, 12, y++, UI_DIM, "%s%s: %s", fl_grouped(counts->lines.items[i].count).text,
                 counts->lines.items[i].outcome == FL_LEFT_OUT ? "" : " noted",
                 counts->lines.items[i].reason);
    if (shown < counts->lines.count)
        ui_print(area, 12, y++, UI_DIM, "and %zu more reasons", counts->lines.count - shown);
    return y;
}

static int draw_account(const ui_export_view *view, const ui_export_state *state, ui_area area,
                        fl_buf *text)
{
    const ui_balance_result *result = ui_answer(&state->balance);
    if (!result)
        return ui_failure(&state->balance)
                   ? draw_note(area, 0, "Rows", UI_BAD,
                               fl_cstr(ui_failure(&state->balance)->message), area.height)
                   : draw_note(area, 0, "Rows", UI_DIM, FL_STR("counting…"), 1);
    const fl_row_counts *counts = &result->report.counts;
    uint64_t left_out = fl_row_counts_left_out(counts), total = result->report.source_rows;
    fl_buf_printf(text, "%s in the source: %s go on, %s left out%s", fl_grouped(total).text,
                  fl_grouped(total - FL_MIN(left_out, total)).text, fl_grouped(left_out).text,
                  view->has_stages ? " so far" : "");
    return draw_reasons(counts, area, draw_note(area, 0, "Rows", UI_PLAIN, fl_buf_view(text), 1));
}

static void draw_notes(const ui_export_view *view, const ui_export_state *state, ui_area area)
{
    fl_buf text = {0};
    if (state->is_exporting && state->job.is_running) {
        fl_progress progress = ui_progress(&state->job);
        ui_print(area, 2, 0, UI_BOLD, "%s… %s rows; Esc cancels",
                 progress.activity ? progress.activity : "starting",
                 fl_grouped(progress.rows).text);
        ui_bar(area, 2, 1, area.width - 4, progress.fraction, UI_ACCENT);
    } else if (view->outcome.text.len > 0) {
        ui_pager_draw(&(ui_pager){0}, ui_inside(area, 2, 0, area.width - 3, area.height),
                      ui_rich_view(&view->outcome));
    } else {
        const ui_output_result *first = ui_answer(&state->first_row);
        int y = draw_account(view, state, area, &text);
        text.len = 0;
        if (first && first->row.value.kind == FL_NULL)
            fl_buf_text(&text, "none; every row is left out");
        else if (first)
            fl_json_write(&first->row.value, &text);
        if (ui_failure(&state->first_row))
            draw_note(area, y, "First row", UI_BAD, fl_cstr(ui_failure(&state->first_row)->message),
                      area.height);
        else if (first && first->row.failure)
            draw_note(area, y, "Will stop", UI_BAD, fl_cstr(first->row.failure), area.height);
        else
            draw_note(area, y, "First row", UI_DIM, fl_buf_view(&text), area.height);
    }
    fl_buf_free(&text);
}

static void draw_report(ui_export_view *view, ui_area frame, ui_area area)
{
    fl_str text = fl_buf_view(&view->outcome.text);
    ui_pager_fit(&view->pager, text, area);
    size_t shown = ui_pager_draw(&view->pager, area, ui_rich_view(&view->outcome));
    view->report_goes_on = view->pager.top > 0 || shown < text.len;
    ui_pager_note(&view->pager, frame, text);
}

void ui_export_draw(ui_export_view *view, const ui_export_state *state, ui_area area)
{
    const ui_balance_result *result = ui_latest(&state->balance);
    size_t reasons = FL_MIN(result ? result->report.counts.lines.count : 0, MOST_REASONS);
    int height = (int)(view->lines.count + FL_MAX(reasons, LEAST_REASONS)) + NOTE_LINES + 3;
    /* A line or two of the screen behind would only confuse. */
    ui_area frame = ui_centred(area, area.width < 116 ? area.width : 110,
                               height + 6 > area.height ? area.height : height),
            inner = ui_popup(frame, "Export");
    if (view->outcome.text.len > 0 && !view->has_failed) {
        view->area = (ui_area){0};
        draw_report(view, frame, ui_inside(inner, 2, 0, inner.width - 3, inner.height));
        return;
    }
    view->area = ui_take_top(
        &inner, FL_MIN((int)view->lines.count, FL_MAX(inner.height - 5, inner.height / 2)));
    ui_list_fit(&view->list, view->lines.count, view->area.height);
    ui_form_draw(view->area, view->lines.items, &view->list, !state->is_exporting);
    ui_take_top(&inner, 1);
    draw_notes(view, state, inner);
}

void ui_export_free(ui_export_view *view)
{
    free(view->meanings.items);
    free(view->lines.items);

    ui_rich_free(&view->outcome);
    fl_arena_free(&view->arena);
}
