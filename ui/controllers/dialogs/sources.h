/* Choosing a dataset, and its split or subset. */
#ifndef UI_CONTROLLERS_DIALOGS_SOURCES_H
#define UI_CONTROLLERS_DIALOGS_SOURCES_H

#include "ui/controllers/app.h"

void ui_pick_source(ui_app *app);
void ui_pick_split(ui_app *app);

#endif
