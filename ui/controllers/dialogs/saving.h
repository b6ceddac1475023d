/* Keeping the work: the recipe's file, the draft, and the question before quitting. */
#ifndef UI_CONTROLLERS_DIALOGS_SAVING_H
#define UI_CONTROLLERS_DIALOGS_SAVING_H

#include "ui/controllers/app.h"

void ui_save_recipe(ui_app *app);
/* The file that the recipe came from, or NULL. Saving may replace it, unless it is an export's. */
void ui_set_recipe_path(ui_app *app, const char *path);
/* For an errand that could not write `path`: asks for a name again, and shows why. */
void ui_ask_again(ui_app *app, void (*ask)(ui_app *app), const char *path, const fl_error *why);
/* Counts as saved what the recipe of an exported folder holds. */
void ui_note_exported(ui_app *app, const fl_recipe *exported);
/* Asks first if there is unsaved work. */
void ui_quit(ui_app *app);
void ui_offer_draft(ui_app *app);
/* Whether the draft lacks the latest edit. */
bool ui_draft_is_due(const ui_app *app);
void ui_keep_draft(ui_app *app);

#endif
