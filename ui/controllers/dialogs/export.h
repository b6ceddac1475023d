/* The export dialog: its keys, and the export that it starts. */
#ifndef UI_CONTROLLERS_DIALOGS_EXPORT_H
#define UI_CONTROLLERS_DIALOGS_EXPORT_H

#include "ui/controllers/app.h"

void ui_export_open(ui_app *app);
/* What the dialog would export, or NULL unless it is open. */
const fl_recipe *ui_export_recipe(const ui_app *app);

#endif
