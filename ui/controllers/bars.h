/* The lines around every screen: the tabs, the status and the hints. */
#ifndef UI_CONTROLLERS_BARS_H
#define UI_CONTROLLERS_BARS_H

#include "ui/controllers/app.h"

void ui_draw_tabs(const ui_app *app, ui_area line);
/* The screen whose tab is at that column, or else the one at hand. */
const ui_screen *ui_screen_under(const ui_app *app, int x);
/* A long message grows upwards into `body`. */
void ui_draw_status(ui_app *app, ui_area line, ui_area body);
void ui_draw_hints(const ui_app *app, ui_area line);

/* Says that the figures are of a remote source's first rows, and how to get the rest. */
void ui_draw_sample(const ui_app *app, ui_area line);

#endif
