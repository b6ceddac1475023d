/* Marks rows, leaves them out or keeps them alone. */
#ifndef UI_CONTROLLERS_EDITING_CHOOSING_H
#define UI_CONTROLLERS_EDITING_CHOOSING_H

#include "ui/controllers/app.h"
#include "ui/controllers/editing/review.h"
#include "ui/controllers/editing/values.h"

void ui_mark_row(ui_app *app);
/* The marked rows, or else those that are shown. A new reference, or NULL for all. */
const ui_shown_rows *ui_chosen_rows(const ui_session *session);
/* How many those are: "12", or "600+" while they are still being counted. */
const char *ui_count_chosen_rows(const ui_session *session, fl_arena *arena);
/* Edits those, which unmarks them. */
void ui_edit_chosen_rows(ui_app *app, const fl_edit *edit);
/* The row at hand, which comes back if it was left out. */
void ui_leave_out_row(ui_app *app);
/* These two are for the marked rows; else those that a figure has opened; else the one at hand. */
void ui_leave_out(ui_app *app);
void ui_keep_only(ui_app *app);

/* For some positions: adds --rows, or leaves them out by the patch. */
void ui_keep_rows(ui_app *app, const fl_selection *rows, bool keeps);

/* For the table of a screen that has a row at hand. */
/* clang-format off */
#define UI_EDITING_ACTIONS \
    {"i", "edit-value", "Edit the value; the edit goes to the patch", ui_edit_field, "edit"}, \
    {"V", "review", "Review the rows shown, or a sample, one key a row", ui_offer_review, "review"}, \
    {"x", "leave-out", "Leave out the marked rows, those being shown, or this one", ui_leave_out, "leave out"}, \
    {"m Space", "mark", "Mark the row, or unmark it", ui_mark_row, "mark"}, \
    {"I", "edit-all", "Set the field in all the rows marked, or else shown", .run = ui_edit_field_of_all}, \
    {"#", "note", "Write a note on the row", .run = ui_edit_note}, \
    {"X", "keep-only", "Keep only the marked rows, those being shown, or this one", .run = ui_keep_only}
/* clang-format on */

#endif
