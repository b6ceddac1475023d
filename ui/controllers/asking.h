/* Questions to the user: a line to type, or a list to choose from. All texts are copied. */
#ifndef UI_CONTROLLERS_ASKING_H
#define UI_CONTROLLERS_ASKING_H

#include "ui/controllers/app.h"

/* `context` is for the reply. It, `initial` and `complete` may be NULL. */
void ui_ask(ui_app *app, const char *title, const void *context, const char *initial,
            ui_completer *complete, ui_reply *reply);
/* The same for a text of many lines, which $EDITOR gets with that extension. */
void ui_ask_long(ui_app *app, const char *title, fl_str initial, const char *extension,
                 ui_reply *reply);
/* Opens an empty list. With `takes_any_text`, what is typed counts if it matches nothing. `reply`
 * may be NULL if every item has its own. */
void ui_menu(ui_app *app, const char *title, bool takes_any_text, ui_reply *reply);
void ui_menu_offer(ui_app *app, ui_menu_item item);
/* Both `detail` and `value` may be NULL. */
void ui_menu_add(ui_app *app, const char *text, const char *detail, const char *value);
/* An item that runs an action, or for NULL only closes the menu. */
void ui_menu_action(ui_app *app, const char *text, const char *detail, void (*run)(ui_app *app));

static inline bool ui_is_asking(const ui_app *app)
{
    return app->asking.title;
}

void ui_asking_handle(ui_app *app, const ui_event *event);
void ui_asking_draw(ui_asking *asking, ui_area line, ui_area body);
void ui_asking_close(ui_asking *asking);

#endif
