/* The list of keys, from the action tables. */
#ifndef UI_CONTROLLERS_DIALOGS_HELP_H
#define UI_CONTROLLERS_DIALOGS_HELP_H

#include "ui/controllers/app.h"

void ui_help_open(ui_app *app);
/* Lists the warnings so far, since each is shown only until the next key. */
void ui_help_open_warnings(ui_app *app);

#endif
