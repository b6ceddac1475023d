/* Goes from a figure to its rows. Narrowing to a value adds a --where step, so that it is undone,
 * drafted and replayed as any other. What no expression can say is only shown. */
#ifndef UI_CONTROLLERS_SCREENS_DRILLING_H
#define UI_CONTROLLERS_SCREENS_DRILLING_H

#include "ui/controllers/app.h"
#include "ui/state/screens/fields.h"

/* For those of the shown rows that meet every condition. It copies what it keeps. */
void ui_drill(ui_app *app, ui_drilling *drilling, ui_aim aim, const fl_probe *conditions,
              size_t count, const char *title);
/* For rows that are known, by their positions among all. */
void ui_take_rows(ui_app *app, ui_aim aim, const fl_selection *rows, const char *title);
void ui_drilling_update(ui_app *app, ui_drilling *drilling);
/* The last step that narrowing added, if Esc may take it off; else FL_NONE. */
size_t ui_drilling_step(const ui_app *app, const ui_drilling *drilling);
void ui_drilling_free(ui_drilling *drilling);

#endif
