#include "ui/controllers/editing/choosing.h"

#include "base/number.h"
#include "ui/controllers/editing/patch.h"
#include "ui/controllers/errand.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/fields.h"

void ui_mark_row(ui_app *app)
{
    if (ui_postpone(app, ui_mark_row))
        return;
    const fl_page_row *row = ui_row_at(app->session, app->session->row);
    if (row)
        ui_toggle_mark(&app->session->marks, &row->row);
    ui_move_row(app->session, row != NULL);
}

const ui_shown_rows *ui_chosen_rows(const ui_session *session)
{
    return session->marks.count ? ui_marked_rows(&session->marks)
                                : ui_result_ref(session->shown_rows);
}

const char *ui_count_chosen_rows(const ui_session *session, fl_arena *arena)
{
    bool complete = true;
    uint64_t count = session->marks.count ? session->marks.count : ui_row_count(session, &complete);
    return fl_arena_format(arena, "%s%s", fl_grouped(count).text, complete ? "" : "+");
}

void ui_edit_chosen_rows(ui_app *app, const fl_edit *edit)
{
    const ui_shown_rows *rows = ui_chosen_rows(app->session);
    ui_edit_rows(app, edit, rows, false);
    ui_result_unref(rows);
}

void ui_leave_out_row(ui_app *app)
{
    const fl_row_edits *done = ui_edits_at(app->session, app->session->row);
    bool is_out = done && done->is_left_out;
    ui_edit_row(app, &(fl_edit){.kind = is_out ? FL_BRING_BACK : FL_LEAVE_OUT}, !is_out);
}

void ui_leave_out(ui_app *app)
{
    if (ui_postpone(app, ui_leave_out))
        return;
    if (app->session->marks.count > 0 || app->session->shown_rows || ui_is_narrowed(app))
        ui_edit_chosen_rows(app, &(fl_edit){.kind = FL_LEAVE_OUT});
    else
        ui_leave_out_row(app);
}

void ui_keep_rows(ui_app *app, const fl_selection *rows, bool keeps)
{
    if (!keeps) {
        const ui_shown_rows *chosen = ui_shown_rows_new(fl_selection_copy(rows), "");
        ui_edit_rows(app, &(fl_edit){.kind = FL_LEAVE_OUT}, chosen, false);
        ui_result_unref(chosen);
        return;
    }
    fl_buf list = {0};
    fl_selection_print(rows, &list);
    ui_say(app, UI_PLAIN, "kept %s row%s, by position; u undoes, and the source is unchanged",
           fl_grouped(rows->count).text, fl_plural(rows->count));
    ui_put_option(app, FL_STEP_OPT(rows), fl_buf_cstr(&list));
    fl_buf_free(&list);
}

static void keep_found(ui_app *app, const ui_question *question, const void *answer)
{
    (void)question;
    const ui_positions_result *found = answer;
    if (found->base.ok)
        ui_keep_rows(app, &found->rows, true);
    else
        ui_say(app, UI_BAD, "%s", found->base.error.message);
    if (found->base.ok)
        ui_marks_free(&app->session->marks);
}

void ui_keep_only(ui_app *app)
{
    if (ui_postpone(app, ui_keep_only))
        return;
    ui_session *session = app->session;
    const fl_page_row *row = ui_row_at(session, session->row);
    if (session->marks.count == 0 && !session->shown_rows && ui_is_narrowed(app)) {
        ui_keep_narrowed(app);
        return;
    }
    if (session->marks.count == 0 && !session->shown_rows && row)
        ui_toggle_mark(&session->marks, &row->row);
    if (session->marks.count == 0 && !session->shown_rows)
        return;
    /* The step counts positions among the rows as the patch now leaves them. */
    if (session->marks.count == 0 && session->recent.edits.count == 0) {
        ui_keep_rows(app, &session->shown_rows->rows, true);
    } else if (session->marks.count == 0) {
        ui_say(app, UI_WARN, "these rows have been edited since they were found; find them again");
    } else {
        const ui_shown_rows *marked = ui_marked_rows(&session->marks);
        ui_read_patch_anew(session);
        UI_ERRAND(app, positions, fl_recipe_ref(session->rows_recipe), keep_found, marked);
        ui_hold_keys(app);
        ui_result_unref(marked);
    }
}
