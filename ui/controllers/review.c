#include "ui/controllers/review.h"

#include "base/number.h"
#include "ui/state/scans.h"

bool ui_review_show(ui_app *app, const ui_review_view *view)
{
    const ui_review_result *result = ui_answer(&view->task);
    if (!result || view->list.cursor >= result->review.lines.count)
        return false;
    const fl_review_line *line = &result->review.lines.items[view->list.cursor];
    ui_say(app, UI_PLAIN, "showing %s of them: ^N and ^P step, Esc shows all",
           fl_grouped(line->positions.count).text);
    ui_show_rows(&app->session, ui_review_rows(&result->review, line), line->reason);
    return true;
}

void ui_review_step(ui_app *app, const ui_review_view *view, bool forwards)
{
    const ui_review_result *result = ui_answer(&view->task);
    const fl_page_row *row = ui_row_at(&app->session, app->session.row);
    uint64_t nearest = UINT64_MAX, from = row ? row->row.position : 0;
    const char *reason = NULL;
    for (size_t i = 0; result && i < result->review.lines.count; i++) {
        const fl_review_line *line = &result->review.lines.items[i];
        for (size_t k = 0;
             strcmp(line->reason, fl_fit_name(FL_FITS)) != 0 && k < line->positions.count; k++) {
            uint64_t at = line->positions.items[k], distance = forwards ? at - from : from - at;
            if ((forwards ? at > from : at < from) && distance < nearest) {
                nearest = distance;
                reason = line->reason;
            }
        }
    }
    if (!reason) {
        ui_say(app, UI_PLAIN, "no problem is known %s this row", forwards ? "after" : "before");
        return;
    }
    ui_say(app, UI_WARN, "%s", reason);
    if (app->session.lens)
        ui_set_lens(&app->session, NULL);
    app->session.row = forwards ? from + nearest : from - nearest;
    app->session.follows_end = false;
}
