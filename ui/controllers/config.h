/* The user's keys and colours, from $XDG_CONFIG_HOME/fieldlens/config. */
#ifndef UI_CONTROLLERS_CONFIG_H
#define UI_CONTROLLERS_CONFIG_H

#include "base/common.h"
#include "ui/controllers/app.h"

/* A file that is not there is no error. Call it before the terminal is opened. */
FL_MUST_USE bool ui_config_load(ui_app *app, fl_error *err);

#endif
