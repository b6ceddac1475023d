/* Choosing a tokenizer, and its limit. */
#ifndef UI_CONTROLLERS_SCREENS_TOKENIZERS_H
#define UI_CONTROLLERS_SCREENS_TOKENIZERS_H

#include "ui/controllers/app.h"

void ui_pick_tokenizer(ui_app *app);
void ui_set_limit(ui_app *app);
/* Opens a menu of cached models and nearby files, which also takes any name or path. */
void ui_choose_tokenizer(ui_app *app, const char *title, ui_reply *reply);

#endif
