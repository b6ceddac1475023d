/* What the files of screen 1 share. */
#ifndef UI_CONTROLLERS_SCREENS_ROWS_H
#define UI_CONTROLLERS_SCREENS_ROWS_H

#include "ui/controllers/app.h"
#include "ui/views/rows.h"

FL_RETURNS_NONNULL ui_rows_state *ui_rows_state_of(const ui_app *app);
FL_RETURNS_NONNULL ui_rows_view *ui_rows_view_of(const ui_app *app);

#endif
