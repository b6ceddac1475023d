/* Screen 2, as far as others need it. */
#ifndef UI_CONTROLLERS_SCREENS_FIELDS_H
#define UI_CONTROLLERS_SCREENS_FIELDS_H

#include "ui/controllers/app.h"

/* Goes there, to the commonest values of the field at hand. */
void ui_show_values(ui_app *app);
/* Whether the rows are narrowed to a value, by a step that Esc would take off. */
bool ui_is_narrowed(const ui_app *app);
/* Takes that step off. False if there is none. */
bool ui_widen_rows(ui_app *app);
/* Makes such steps ordinary ones, which Esc leaves alone. */
void ui_keep_narrowed(ui_app *app);

#endif
