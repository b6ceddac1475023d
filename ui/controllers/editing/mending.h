/* Mends a row's tags and spans by selecting its words. */
#ifndef UI_CONTROLLERS_EDITING_MENDING_H
#define UI_CONTROLLERS_EDITING_MENDING_H

#include "ui/controllers/app.h"

void ui_open_mending(ui_app *app);

#endif
