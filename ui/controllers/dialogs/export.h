/* The export dialog: its keys, and the export that it starts. */
#ifndef UI_CONTROLLERS_DIALOGS_EXPORT_H
#define UI_CONTROLLERS_DIALOGS_EXPORT_H

#include "ui/controllers/app.h"

void ui_export_open(ui_app *app);
/* Forgets the ticks and the folder, for another source. */
void ui_export_reset(ui_app *app);

#endif
