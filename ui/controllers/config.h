/* The user's keys and colours, from $XDG_CONFIG_HOME/fieldlens/config. */
#ifndef UI_CONTROLLERS_CONFIG_H
#define UI_CONTROLLERS_CONFIG_H

#include "base/common.h"
#include "ui/controllers/app.h"

/* A file that is not there is no error. Call it before the terminal is opened. */
FL_MUST_USE bool ui_config_load(ui_app *app, fl_error *err);
/* Every table of actions; NULL past the last. */
const ui_screen *ui_action_table(size_t index);

#endif
