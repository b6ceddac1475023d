/* Opening a source, and keeping the work: the recipe's file and the draft. */
#ifndef UI_CONTROLLERS_FILES_H
#define UI_CONTROLLERS_FILES_H

#include "ui/controllers/app.h"

void ui_pick_source(ui_app *app);
void ui_pick_split(ui_app *app);
void ui_save_recipe(ui_app *app);
/* Asks first if there is unsaved work. */
void ui_quit(ui_app *app);
void ui_offer_draft(ui_app *app);
/* Whether the draft lacks the latest edit. */
bool ui_draft_is_due(const ui_app *app);
void ui_keep_draft(ui_app *app);
/* Fails if `path` is a file that the recipe reads. */
FL_MUST_USE bool ui_guard_source(ui_app *app, const char *path, fl_error *err);
/* The source's name without its extensions, and then `suffix`. The caller frees it. */
FL_RETURNS_NONNULL char *ui_name_after_source(const ui_app *app, const char *suffix);

#endif
