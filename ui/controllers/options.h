/* Edits the recipe's options, as their flags would. */
#ifndef UI_CONTROLLERS_OPTIONS_H
#define UI_CONTROLLERS_OPTIONS_H

#include "base/common.h"
#include "ui/controllers/app.h"
#include "ui/views/options.h"

/* Replaces the option's value, or adds a step. An empty value unsets it. */
FL_MUST_USE bool ui_set_option(ui_app *app, const fl_option *option, const char *value,
                               fl_error *err);
/* For a value that the option is known to take. */
void ui_put_option(ui_app *app, const fl_option *option, const char *value);
/* Takes options as a command line has them. */
FL_MUST_USE bool ui_add_flags(ui_app *app, const char *flags, fl_error *err);
/* Switches a flag, or asks for a value. */
void ui_edit_option(ui_app *app, const fl_option *option);
/* Adds the option to the open menu, with its value or else its help. */
void ui_offer_option(ui_app *app, const fl_option *option);
void ui_offer_options(ui_app *app, const fl_option_group *group);
/* Sets the value after or before the present one, among `presets` and no value. */
void ui_cycle_option(ui_app *app, const fl_option *option, const char *presets, bool forwards);
void ui_option_form_move(ui_app *app, ui_option_form *form, ui_move move);

#endif
