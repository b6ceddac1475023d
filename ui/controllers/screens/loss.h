/* Chooses what carries loss, and a chat template's settings, on each screen that shows them. */
#ifndef UI_CONTROLLERS_SCREENS_LOSS_H
#define UI_CONTROLLERS_SCREENS_LOSS_H

#include "ui/controllers/app.h"

void ui_choose_train_on(ui_app *app);
void ui_choose_chat_template(ui_app *app);
void ui_choose_chat_setting(ui_app *app);

#define UI_TRAIN_ON_ACTION                                                                 \
    {                                                                                      \
        "A", "train-on", "Choose which turns count towards the loss, or set one's weight", \
            ui_choose_train_on, "loss"                                                     \
    }

#define UI_CHAT_SETTINGS_ACTION                                                         \
    {                                                                                   \
        "=", "chat-variables",                                                          \
            "Set the chat template's variables, or choose among the model's templates", \
            ui_choose_chat_setting, "vars"                                              \
    }

#endif
