#include "ui/controllers/screens/dry_run.h"

#include "base/number.h"

bool ui_dry_run_show(ui_app *app, const ui_notices *lines, const ui_query *query)
{
    const ui_dry_run_result *result = ui_answer(query);
    if (!result || lines->list.cursor >= result->dry_run.lines.count)
        return false;
    const fl_dry_run_line *line = &result->dry_run.lines.items[lines->list.cursor];
    ui_say(app, UI_PLAIN, "showing %s of them: ^N and ^P step, Esc shows all",
           fl_grouped(line->positions.count).text);
    ui_show_rows(app->session, fl_dry_run_selection(&result->dry_run, line), line->reason);
    return true;
}

void ui_dry_run_step(ui_app *app, const ui_query *query, bool forwards)
{
    const ui_dry_run_result *result = ui_answer(query);
    const fl_page_row *row = ui_row_at(app->session, app->session->row);
    uint64_t position = row ? row->row.position : 0;
    const char *reason =
        result ? fl_dry_run_next_problem(&result->dry_run, forwards, &position) : NULL;
    if (!reason) {
        ui_say(app, UI_PLAIN, "no problem is known %s this row", forwards ? "after" : "before");
        return;
    }
    ui_say(app, UI_WARN, "%s", reason);
    if (app->session->shown_rows)
        ui_set_shown_rows(app->session, NULL);
    app->session->row = position;
    app->session->follows_end = false;
}
