#include "ui/controllers/screens/dry_run.h"

#include "base/number.h"
#include "ui/state/scans.h"

bool ui_review_show(ui_app *app, const ui_review_view *view)
{
    const ui_review_result *result = ui_answer(&view->task);
    if (!result || view->lines.list.cursor >= result->review.lines.count)
        return false;
    const fl_review_line *line = &result->review.lines.items[view->lines.list.cursor];
    ui_say(app, UI_PLAIN, "showing %s of them: ^N and ^P step, Esc shows all",
           fl_grouped(line->positions.count).text);
    ui_show_rows(&app->session, fl_review_selection(&result->review, line), line->reason);
    return true;
}

void ui_review_step(ui_app *app, const ui_review_view *view, bool forwards)
{
    const ui_review_result *result = ui_answer(&view->task);
    const fl_page_row *row = ui_row_at(&app->session, app->session.row);
    uint64_t position = row ? row->row.position : 0;
    const char *reason =
        result ? fl_review_next_problem(&result->review, forwards, &position) : NULL;
    if (!reason) {
        ui_say(app, UI_PLAIN, "no problem is known %s this row", forwards ? "after" : "before");
        return;
    }
    ui_say(app, UI_WARN, "%s", reason);
    if (app->session.lens)
        ui_set_lens(&app->session, NULL);
    app->session.row = position;
    app->session.follows_end = false;
}
