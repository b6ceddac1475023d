/* Screen 3's work on a Jinja template or an evaluation task, and on the files that it includes. */
#ifndef UI_CONTROLLERS_SCREENS_INCLUDED_FILES_H
#define UI_CONTROLLERS_SCREENS_INCLUDED_FILES_H

#include "ui/controllers/app.h"
#include "ui/state/screens/template_files.h"

/* At each update, on any screen: asks for the files, and browses the rows that a task is about. */
void ui_follow_included_files(ui_app *app);
/* The text of the file in the editor; NULL until it is known. */
const char *ui_open_file_text(const ui_app *app, fl_arena *arena);
/* Edits in a row by one `owner` are undone as one. */
void ui_store_open_file(ui_app *app, const char *text, const void *owner);
void ui_list_included_files(ui_app *app);
void ui_save_open_file(ui_app *app);
/* Takes the texts out of the recipe if the disk has them all. */
void ui_drop_saved_texts(const ui_app *app, fl_recipe **recipe);
void ui_template_files_free(ui_template_files *files);

#endif
