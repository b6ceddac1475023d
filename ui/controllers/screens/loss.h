/* Chooses what carries loss, on each screen that shows it. */
#ifndef UI_CONTROLLERS_SCREENS_LOSS_H
#define UI_CONTROLLERS_SCREENS_LOSS_H

#include "ui/controllers/app.h"

void ui_choose_train_on(ui_app *app);

#define UI_TRAIN_ON_ACTION                                                                       \
    {                                                                                            \
        "A", "train-on", "Choose which turns count towards the loss", ui_choose_train_on, "loss" \
    }

#endif
