/* The export dialog's lines, and the recipe that they add up to. */
#ifndef UI_CONTROLLERS_DIALOGS_EXPORT_FORM_H
#define UI_CONTROLLERS_DIALOGS_EXPORT_FORM_H

#include "ui/controllers/app.h"

/* Makes both afresh. */
void ui_export_fill(ui_app *app);
/* For the line of a split, a stage or a template. */
void ui_export_tick(ui_app *app, size_t index, bool ticked);

#endif
