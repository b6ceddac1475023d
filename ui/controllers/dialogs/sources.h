/* Choosing a dataset, and its split or subset. */
#ifndef UI_CONTROLLERS_DIALOGS_SOURCES_H
#define UI_CONTROLLERS_DIALOGS_SOURCES_H

#include "ui/controllers/app.h"

/* OWNER/NAME for a dataset on the hub, and else the last part of the path. It may borrow that. */
fl_str ui_source_name(const char *source, fl_arena *arena);

void ui_pick_source(ui_app *app);
void ui_pick_split(ui_app *app);
/* Adds a folder's datasets and recipes to the open menu. With a `detail`, they keep the folder's
 * path. */
void ui_offer_datasets(ui_app *app, const char *folder, const char *detail);

#endif
