/* The dialog of differences between the rows and an older version. */
#ifndef UI_CONTROLLERS_DIALOGS_DIFF_H
#define UI_CONTROLLERS_DIALOGS_DIFF_H

#include "inspect/diff/versions.h"
#include "ui/controllers/app.h"

/* The first time, it asks for the older version. */
void ui_open_diff(ui_app *app);
/* For the command `diff`, whose newer side is the session's recipe. */
void ui_open_comparison(ui_app *app, const fl_comparison *asked);

#endif
