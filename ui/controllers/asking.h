/* Questions to the user: a line to type, or a list to choose from. */
#ifndef UI_CONTROLLERS_ASKING_H
#define UI_CONTROLLERS_ASKING_H

#include "ui/controllers/app.h"

/* All texts are copied. `subject`, `initial` and `complete` may be NULL. */
void ui_ask(ui_app *app, const char *title, const char *subject, const char *initial,
            ui_completer *complete, ui_reply *reply);
/* Opens an empty list. With `takes_any_text`, what is typed counts if it matches nothing. */
void ui_menu(ui_app *app, const char *title, bool takes_any_text, ui_reply *reply);
/* `value`, which the reply gets, is the text if NULL. `detail` may be NULL. */
void ui_menu_add(ui_app *app, const char *text, const char *detail, const char *value);

void ui_asking_handle(ui_app *app, const ui_event *event);
void ui_asking_draw(ui_asking *asking, ui_area line, ui_area body);
void ui_asking_close(ui_asking *asking);
/* What the question being answered is about; for a reply. */
const char *ui_subject(const ui_app *app);

#endif
