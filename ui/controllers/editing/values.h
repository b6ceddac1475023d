/* Asks for a new value or a note, and makes the edit. */
#ifndef UI_CONTROLLERS_EDITING_VALUES_H
#define UI_CONTROLLERS_EDITING_VALUES_H

#include "ui/controllers/app.h"

/* Of the row at hand. For a list or an object, or the whole row's empty path, it asks which part.
 */
void ui_edit_value(ui_app *app, fl_str path);
/* The field at hand: of the row at hand, or of all that are marked or else shown. */
void ui_edit_field(ui_app *app);
void ui_edit_field_of_all(ui_app *app);
void ui_edit_note(ui_app *app);

#endif
