/* The dialog that holds the rows against benchmarks. */
#ifndef UI_CONTROLLERS_DIALOGS_BENCHMARKS_H
#define UI_CONTROLLERS_DIALOGS_BENCHMARKS_H

#include "ui/controllers/app.h"

/* It asks for a benchmark if there is none. `field` has the texts to compare, and may be NULL. */
void ui_open_benchmarks(ui_app *app, const char *field);
/* Opens it if the recipe ends with a benchmark whose rows are still kept, as after --against. */
void ui_show_waiting_benchmarks(ui_app *app);

#endif
