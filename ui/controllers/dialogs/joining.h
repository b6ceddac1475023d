/* The questions that make and change a --join. */
#ifndef UI_CONTROLLERS_DIALOGS_JOINING_H
#define UI_CONTROLLERS_DIALOGS_JOINING_H

#include "ui/controllers/app.h"

/* Asks for a dataset and then for a key, and adds the step. */
void ui_ask_join(ui_app *app);
/* Offers what can be changed of the join at that place among the steps. */
void ui_edit_join(ui_app *app, size_t step);

#endif
