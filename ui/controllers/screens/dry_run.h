/* The keys of a check of all rows. */
#ifndef UI_CONTROLLERS_SCREENS_DRY_RUN_H
#define UI_CONTROLLERS_SCREENS_DRY_RUN_H

#include "ui/controllers/app.h"
#include "ui/views/dry_run.h"

/* Narrows every screen to the rows of the line under the cursor. False if there is none. */
bool ui_dry_run_show(ui_app *app, const ui_notices *lines, const ui_query *query);
/* Goes to the nearest row that any line has. */
void ui_dry_run_step(ui_app *app, const ui_query *query, bool forwards);

#endif
