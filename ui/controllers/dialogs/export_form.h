/* The export dialog's lines, and the recipe that they add up to. */
#ifndef UI_CONTROLLERS_DIALOGS_EXPORT_FORM_H
#define UI_CONTROLLERS_DIALOGS_EXPORT_FORM_H

#include "ui/controllers/app.h"
#include "ui/views/dialogs/export.h"

typedef struct {
    ui_export_state state;
    ui_export_view view;
} ui_export_own;

static inline ui_export_own *ui_export_of(const ui_app *app)
{
    return ui_own(app, &ui_export_dialog);
}

/* Makes both afresh. */
void ui_export_fill(ui_app *app);
/* For the line of a split, a stage or a template. */
void ui_export_tick(ui_app *app, size_t index, bool ticked);

#endif
