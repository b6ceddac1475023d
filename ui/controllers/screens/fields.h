/* Screen 2, as far as others need it. */
#ifndef UI_CONTROLLERS_SCREENS_FIELDS_H
#define UI_CONTROLLERS_SCREENS_FIELDS_H

#include "ui/controllers/app.h"

/* Goes there, to the commonest values of the field at hand. */
void ui_show_values(ui_app *app);
/* Takes back the last narrowing to a value. False if there is none. */
bool ui_widen_rows(ui_app *app);

#endif
