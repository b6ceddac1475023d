/* Screen 3, as far as others need it. */
#ifndef UI_CONTROLLERS_SCREENS_TEMPLATE_H
#define UI_CONTROLLERS_SCREENS_TEMPLATE_H

#include "ui/controllers/app.h"
#include "ui/state/rival.h"
#include "ui/state/screens/template_files.h"

/* What the editor holds. */
fl_str ui_template_text(const ui_app *app);
void ui_start_editing(ui_app *app);
FL_RETURNS_NONNULL ui_template_files *ui_files_at_hand(const ui_app *app);

/* The template that is compared with the recipe's. Its name is NULL if there is none. */
FL_RETURNS_NONNULL ui_rival *ui_rival_template(const ui_app *app);

#endif
