/* Screen 3, as far as the event loop needs it. */
#ifndef UI_CONTROLLERS_SCREENS_TEMPLATE_H
#define UI_CONTROLLERS_SCREENS_TEMPLATE_H

#include "ui/controllers/app.h"

/* Replaces the template's text with what an outside editor made of it. */
void ui_template_replace(ui_app *app, fl_str text);

#endif
