/* The keys of screen 2 that change how the source is read. */
#ifndef UI_CONTROLLERS_SCREENS_READING_H
#define UI_CONTROLLERS_SCREENS_READING_H

#include "inspect/stats.h"
#include "ui/controllers/app.h"

/* A menu of the options of the source's reader. */
void ui_choose_reading(ui_app *app);
/* Sets --type for the field under the cursor. */
void ui_choose_type(ui_app *app);
/* Adds a bar's value to --null. For any other probe, or NULL, it asks for the list. */
void ui_take_as_null(ui_app *app, const fl_probe *probe);

#endif
