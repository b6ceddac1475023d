/* The rows that a step leaves out, above the panel of steps. */
#ifndef UI_CONTROLLERS_DIALOGS_LEFT_OUT_H
#define UI_CONTROLLERS_DIALOGS_LEFT_OUT_H

#include "ui/controllers/app.h"

/* `step` counts from 0. */
void ui_show_left_out(ui_app *app, size_t step);

#endif
