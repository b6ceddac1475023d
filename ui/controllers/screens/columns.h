/* Screen 1's keys for the table's columns. None changes the recipe. */
#ifndef UI_CONTROLLERS_SCREENS_COLUMNS_H
#define UI_CONTROLLERS_SCREENS_COLUMNS_H

#include "ui/controllers/app.h"

void ui_move_column(ui_app *app, bool rightwards);
void ui_go_to_column(ui_app *app);
void ui_freeze_column(ui_app *app);
void ui_hide_column(ui_app *app);
void ui_unhide_columns(ui_app *app);
void ui_narrow_column(ui_app *app);
void ui_widen_column(ui_app *app);

#endif
