/* Keeping the work: the recipe's file, the draft, and the question before quitting. */
#ifndef UI_CONTROLLERS_DIALOGS_SAVING_H
#define UI_CONTROLLERS_DIALOGS_SAVING_H

#include "ui/controllers/app.h"

void ui_save_recipe(ui_app *app);
/* Asks first if there is unsaved work. */
void ui_quit(ui_app *app);
void ui_offer_draft(ui_app *app);
/* Whether the draft lacks the latest edit. */
bool ui_draft_is_due(const ui_app *app);
void ui_keep_draft(ui_app *app);
/* Fails if `path` is a file that the recipe reads. */
FL_MUST_USE bool ui_guard_source(ui_app *app, const char *path, fl_error *err);

#endif
